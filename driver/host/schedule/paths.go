package schedule

import (
	"net/url"
	"regexp"
	"strings"

	"xcheck/driver/data/report"
)

// framePath matches the file of a stack frame, which V8 gives as a path or a URL.
var framePath = regexp.MustCompile(`(?:^|\(|^async )((?:file://)?/.*?)(?::\d+)*\)?$`)

// shortenPaths makes the paths that Node and the tools put into a verdict relative to the working
// directory, so that a report is the same on every machine and tells nothing about this one.
func shortenPaths(target *report.Target) {
	here := physical(".")
	shorten := strings.NewReplacer((&url.URL{Scheme: "file", Path: here + "/"}).String(), "", here+"/", "").Replace
	if here == "/" {
		shorten = strings.Clone
	}
	target.Reason = shorten(target.Reason)
	for _, issues := range [][]report.Issue{target.Issues, target.Notes} {
		for i := range issues {
			issue := &issues[i]
			issue.RuntimeError, issue.Diagnosis, issue.Summary = shorten(issue.RuntimeError), shorten(issue.Diagnosis), shorten(issue.Summary)
			issue.Stack = relativeFrames(issue.Stack)
		}
	}
}

func relativeFrames(frames []string) (relative []string) {
	for _, frame := range frames {
		if at := framePath.FindStringSubmatchIndex(frame); at != nil {
			frame = frame[:at[2]] + relativeFile(frame[at[2]:at[3]]) + frame[at[3]:]
		}
		relative = append(relative, frame)
	}
	return relative
}

func relativeFile(pathOrURL string) string {
	if address, err := url.Parse(pathOrURL); err == nil && address.Scheme == "file" {
		pathOrURL = address.Path
	}
	return report.Relative(".", pathOrURL)
}
