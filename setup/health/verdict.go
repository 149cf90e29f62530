package health

import (
	"fmt"
	"strings"

	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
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
	// Steps are those that Hint names.
	Steps []remedy.Step `json:"-"`
}

func (v *SiteVerdict) advise(format string, step remedy.Step) {
	v.Hint, v.Steps = fmt.Sprintf(format, step), []remedy.Step{step}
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
		v.Verdict = trial.SignedOut
		v.advise("it answers nothing without a sign-in; %s", remedy.Login(name, account))
	case v.Verdict == trial.Working && denied != nil && !answered:
		v.Verdict = trial.Blocked
		v.advise("every read was denied; ask the site's owner for access, or %s", remedy.Login(name, account))
	case worst.Status == types.DataInvalid, worst.Status == types.IdentityUnavailable, v.Verdict == trial.Blocked:
		v.Hint, v.Steps = worst.Err.Remedy, worst.Err.Steps
	case v.Verdict == trial.SignedOut:
		v.advise("sign in again: %s", remedy.Login(name, account))
	case v.Verdict == trial.SiteChanged:
		v.advise("the site changed; %s to draft it again, or edit its definition", remedy.Refresh(name))
	case v.Verdict == trial.Unreachable:
		v.Hint = worst.Detail + "; try again later"
	}
	if denied != nil {
		v.Hint += "; the site does not allow " + strings.Join(denied, ", ")
	}
	return v
}
