package names

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOrdinaryNamesStayReadable(t *testing.T) {
	for source, want := range map[string]string{"../src/billing.ts": "src_billing", "../arraySum.ts": "array-sum"} {
		if got := SourceFolder(source); got != want {
			t.Errorf("SourceFolder(%q) = %q, want %q", source, got, want)
		}
	}
	if got, want := TargetFolder("src_billing", "netTotal"), "src_billing__net-total"; got != want {
		t.Errorf("TargetFolder = %q, want %q", got, want)
	}
}

func TestReservedFoldersAreAvoided(t *testing.T) {
	for _, name := range []string{"aux", "com1", "vendor", "internal", "build", "dist", "node/modules"} {
		if got := SourceFolder("../" + name + ".ts"); !strings.Contains(got, "--") {
			t.Errorf("%s.ts got the folder %q", name, got)
		}
	}
}

func TestFoldersAreLegalAndDistinct(t *testing.T) {
	if err := flag.Set("rapid.seed", "17"); err != nil {
		t.Fatal(err)
	}
	legal := regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,150}$`)
	pieces := []string{"a", "A", "b", "/", "_", "-", ".", " ", "é", "[id]", "$", "1", "aux", "../", strings.Repeat("long", 12)}
	word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		owners := map[string][2]string{}
		for range 40 {
			source, target := "../"+word.Draw(t, "source")+".ts", word.Draw(t, "target")
			folder := TargetFolder(SourceFolder(source), target)
			if !legal.MatchString(folder) {
				t.Fatalf("%q is no safe folder", folder)
			}
			if earlier, ok := owners[folder]; ok && earlier != [2]string{source, target} {
				t.Fatalf("%q and %q share %q", earlier, [2]string{source, target}, folder)
			}
			owners[folder] = [2]string{source, target}
		}
	})
}

func TestPoolAvoidsLookalikes(t *testing.T) {
	var pool Pool
	pool.Reserve("call_total")
	for _, want := range []string{"CallTotalV2", "CallTotalV3"} {
		if got := pool.Take("call", "$total"); got != want {
			t.Errorf("Take = %q, want %q", got, want)
		}
	}
}
