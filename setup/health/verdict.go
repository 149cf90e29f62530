package health

import (
	"strings"

	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
)

type (
	// A Verdict sums up a check: ok, signed_out, site_changed, blocked or unreachable.
	Verdict = trial.Verdict
	// A Result is how one action did.
	Result = trial.Result
)

// Skipped is the status of an action that was not run.
const Skipped = trial.Skipped

// A SiteVerdict is a site's verdict and what to do about it.
type SiteVerdict struct {
	Site    string  `json:"site"`
	Verdict Verdict `json:"verdict"`
	Hint    string  `json:"hint"`
}

func judge(name, account string, results []Result) SiteVerdict {
	v := SiteVerdict{Site: name, Verdict: trial.Working, Hint: "no read could be run without inputs"}
	var denied []string
	var worst Result
	answered, keyless := false, false
	for _, r := range results {
		if verdict := v.Verdict.OrWorse(r.Verdict()); verdict != v.Verdict {
			v.Verdict, worst = verdict, r
		}
		switch {
		case r.Status == types.APIDenied:
			denied = append(denied, r.Action)
		case r.Status == types.OK:
			answered, v.Hint = true, "every read still matches the site"
		case r.Status == trial.Skipped && r.Err != nil:
			keyless = true
		}
	}
	switch {
	case v.Verdict == trial.Working && keyless && !answered:
		v.Verdict, v.Hint = trial.SignedOut, "it answers nothing without a sign-in; run "+types.LoginCommand(name, account)
	case worst.Status == types.DataInvalid, worst.Status == types.IdentityUnavailable, v.Verdict == trial.Blocked:
		v.Hint = worst.Err.Remedy
	case v.Verdict == trial.SignedOut:
		v.Hint = "sign in again with " + types.LoginCommand(name, account)
	case v.Verdict == trial.SiteChanged:
		v.Hint = "the site changed; run itda refresh " + name + " to draft it again, or edit its definition"
	case v.Verdict == trial.Unreachable:
		v.Hint = worst.Detail + "; try again later"
	}
	if denied != nil {
		v.Hint += "; the site does not allow " + strings.Join(denied, ", ")
	}
	return v
}
