package setup

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
)

// A Verdict sums up a check of one site.
type Verdict string

// The verdicts.
const (
	SignedOut   Verdict = "signed_out"
	SiteChanged Verdict = "site_changed"
	Blocked     Verdict = "blocked"
	Unreachable Verdict = "unreachable"
	Working     Verdict = "ok"
)

var worstFirst = []Verdict{SignedOut, SiteChanged, Blocked, Unreachable, Working}

func (v Verdict) orWorse(other Verdict) Verdict {
	return worstFirst[min(slices.Index(worstFirst, v), slices.Index(worstFirst, other))]
}

// Exit returns the exit status of a check that ends with v.
func (v Verdict) Exit() int { return []int{10, 11, 12, 30, 0}[slices.Index(worstFirst, v)] }

// Skipped is the status of an action that was not run.
const Skipped types.Code = "skipped"

// A Result is how one action did.
type Result struct {
	Site           string     `json:"site"`
	Action         string     `json:"action"`
	Status         types.Code `json:"status"`
	Detail         string     `json:"detail,omitempty"`
	DurationMS     *int64     `json:"duration_ms,omitempty"`
	Records        *int       `json:"records,omitempty"`
	UpstreamStatus int        `json:"upstream_status,omitempty"`

	err *types.Error
}

func (r Result) verdict() Verdict {
	gone := r.UpstreamStatus == http.StatusNotFound || r.UpstreamStatus == http.StatusGone
	switch exit := r.Status.Exit(); {
	case r.Status == types.OK || r.Status == Skipped || r.Status == types.APIDenied:
		return Working
	case exit == types.AuthRequired.Exit():
		return SignedOut
	case exit == types.ResponseMismatch.Exit() || r.Status == types.SiteRejected || r.Status == types.DataInvalid || gone:
		return SiteChanged
	case exit == types.BlockedBySite.Exit() || r.Status == types.SiteRateLimited:
		return Blocked
	}
	return Unreachable
}

// A SiteVerdict is a site's verdict and what to do about it.
type SiteVerdict struct {
	Site    string  `json:"site"`
	Verdict Verdict `json:"verdict"`
	Hint    string  `json:"hint"`
}

func judge(name, account string, results []Result) SiteVerdict {
	v := SiteVerdict{Site: name, Verdict: Working, Hint: "no read could be run without inputs"}
	var denied []string
	var worst Result
	answered, keyless := false, false
	for _, r := range results {
		if verdict := v.Verdict.orWorse(r.verdict()); verdict != v.Verdict {
			v.Verdict, worst = verdict, r
		}
		switch {
		case r.Status == types.APIDenied:
			denied = append(denied, r.Action)
		case r.Status == types.OK:
			answered, v.Hint = true, "every read still matches the site"
		case r.Status == Skipped && r.err != nil:
			keyless = true
		}
	}
	switch {
	case v.Verdict == Working && keyless && !answered:
		v.Verdict, v.Hint = SignedOut, "it answers nothing without a sign-in; run "+types.LoginCommand(name, account)
	case worst.Status == types.DataInvalid, worst.Status == types.IdentityUnavailable, v.Verdict == Blocked:
		v.Hint = worst.err.Remedy
	case v.Verdict == SignedOut:
		v.Hint = "sign in again with " + types.LoginCommand(name, account)
	case v.Verdict == SiteChanged:
		v.Hint = "the site changed; run itda refresh " + name + " to draft it again, or edit its definition"
	case v.Verdict == Unreachable:
		v.Hint = worst.Detail + "; try again later"
	}
	if denied != nil {
		v.Hint += "; the site does not allow " + strings.Join(denied, ", ")
	}
	return v
}
