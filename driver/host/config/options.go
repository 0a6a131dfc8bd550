package config

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/numeric"
)

// The values of Options.Domain.
const (
	FullDomain = "full"
	SafeDomain = "safe"
)

// Options are the choices that both flags and the file can make. A zero field was not given.
type Options struct {
	Cases      int               `json:"cases,omitempty"`
	Time       time.Duration     `json:"time,omitempty"`
	Seed       *int64            `json:"seed,omitempty"`
	Timeout    time.Duration     `json:"timeout,omitempty"`
	Checks     []report.Check    `json:"checks,omitempty"`
	Domain     string            `json:"domain,omitempty"`
	MaxInt     *numeric.Int      `json:"maxInt,omitempty"`
	Tolerance  *int64            `json:"tolerance,omitempty"`
	SignedZero *bool             `json:"signedZero,omitempty"`
	Strict     *bool             `json:"strict,omitempty"`
	AllowStale *bool             `json:"allowStale,omitempty"`
	NoVerify   *bool             `json:"noVerify,omitempty"`
	Reducers   *bool             `json:"reducers,omitempty"`
	FailOn     report.Severity   `json:"failOn,omitempty"`
	Runtime    string            `json:"runtime,omitempty"` // the deployed module, absolute or relative to the working directory
	Entries    map[string]string `json:"entries,omitempty"` // exports by the name of their target

	InputNames manifest.InputNames `json:"inputNames,omitzero"`
}

// with lays the given fields of top over o.
func (o Options) with(top Options) Options {
	if top.Cases != 0 || top.Time != 0 { // two ways to give one budget
		o.Cases, o.Time = top.Cases, top.Time
	}
	if len(top.Checks) > 0 {
		o.Checks = top.Checks
	}
	o.Seed = cmp.Or(top.Seed, o.Seed)
	o.Timeout = cmp.Or(top.Timeout, o.Timeout)
	o.Domain = cmp.Or(top.Domain, o.Domain)
	o.MaxInt = cmp.Or(top.MaxInt, o.MaxInt)
	o.Tolerance = cmp.Or(top.Tolerance, o.Tolerance)
	o.SignedZero = cmp.Or(top.SignedZero, o.SignedZero)
	o.Strict = cmp.Or(top.Strict, o.Strict)
	o.AllowStale = cmp.Or(top.AllowStale, o.AllowStale)
	o.NoVerify = cmp.Or(top.NoVerify, o.NoVerify)
	o.Reducers = cmp.Or(top.Reducers, o.Reducers)
	o.FailOn = cmp.Or(top.FailOn, o.FailOn)
	o.Runtime = cmp.Or(top.Runtime, o.Runtime)
	o.InputNames.Where = cmp.Or(top.InputNames.Where, o.InputNames.Where)
	o.InputNames.From = cmp.Or(top.InputNames.From, o.InputNames.From)
	if len(top.Entries) > 0 {
		entries := map[string]string{}
		maps.Copy(entries, o.Entries)
		maps.Copy(entries, top.Entries)
		o.Entries = entries
	}
	return o
}

// Settings returns the options as a job takes them, with xcheck's defaults for the rest.
func (o Options) Settings() job.Settings {
	checks := []report.Check{report.Differential}
	if len(o.Checks) > 0 {
		checks = slices.DeleteFunc(slices.Clone(allChecks), func(c report.Check) bool { return !slices.Contains(o.Checks, c) })
	}
	return job.Settings{
		Cases:      o.Cases,
		Time:       o.Time,
		Seed:       *cmp.Or(o.Seed, new(int64(job.DefaultSeed))),
		Timeout:    min(max(cmp.Or(o.Timeout, job.DefaultTimeout), job.ShortestTimeout), job.LongestTimeout),
		Checks:     checks,
		SafeDomain: o.Domain == SafeDomain,
		MaxInt:     o.MaxInt,
		Tolerance:  *cmp.Or(o.Tolerance, new(int64)),
		SignedZero: isOn(o.SignedZero),
		Strict:     isOn(o.Strict),
		AllowStale: isOn(o.AllowStale),
		NoVerify:   isOn(o.NoVerify),
		FailOn:     o.FailOn,
	}
}

// ChecksReducers reports whether reducers are targets.
func (o Options) ChecksReducers() bool { return isOn(o.Reducers) }

var allChecks = []report.Check{report.Contract, report.Differential}

func isOn(option *bool) bool { return option != nil && *option }
