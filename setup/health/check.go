package health

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A Report is the result of [Monitor.Check].
type Report struct {
	Status  string        `json:"status"` // "ok" or "failed"
	Verdict Verdict       `json:"verdict"`
	Sites   []SiteVerdict `json:"sites"`
	Results []Result      `json:"results"`
}

// A LastCheck is what check.json holds.
type LastCheck struct {
	At      time.Time `json:"at"`
	Verdict Verdict   `json:"verdict"`
	Hint    string    `json:"hint"`
}

func (m *Monitor) lastCheck(name string) *LastCheck {
	var last LastCheck
	if data, err := os.ReadFile(filepath.Join(m.home.Sites.Dir(name), home.CheckFile)); err != nil || json.Unmarshal(data, &last) != nil {
		return nil
	}
	return &last
}

// Check runs every read that needs no input, of one site or, if name is "", of
// all. It never sends a change. each, which may be nil, gets the results as they come.
func (m *Monitor) Check(ctx context.Context, name, account string, each func(Result)) (*Report, error) {
	if account == "" {
		account = types.DefaultAccount
	}
	installed, err := m.home.Sites.Select(name)
	if err == nil {
		err = spec.CheckAccount(account)
	}
	if err != nil {
		return nil, err
	}
	report := &Report{Status: "ok", Verdict: trial.Working, Sites: []SiteVerdict{}, Results: []Result{}}
	for _, site := range installed {
		if site.Err != nil && name != "" {
			return nil, site.Err
		}
		results := m.checkSite(ctx, site, account, each)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		verdict := judge(site.Name, account, results)
		if err := m.keepVerdict(ctx, site, verdict); err != nil {
			return nil, err
		}
		report.Sites, report.Results = append(report.Sites, verdict), append(report.Results, results...)
		if report.Verdict = report.Verdict.OrWorse(verdict.Verdict); report.Verdict != trial.Working {
			report.Status = "failed"
		}
	}
	return report, nil
}

func (m *Monitor) checkSite(ctx context.Context, site *catalog.Site, account string, each func(Result)) []Result {
	if e := types.AsError(site.Err); e != nil {
		return []Result{{Site: site.Name, Status: e.Code, Detail: e.Message, Err: e}}
	}
	var results []Result
	for i := 0; i < len(site.Spec.Operations) && ctx.Err() == nil; i++ {
		op := &site.Spec.Operations[i]
		result := Result{Site: site.Name, Action: op.Name, Status: trial.Skipped, Detail: trial.WhyUntriable(op)}
		if op.Format() == spec.FormatFile {
			result.Detail = "saves a file"
		}
		if result.Detail == "" {
			result = trial.Read(ctx, m.home, runtime.Trial{
				Request: runtime.Request{Action: op.Name, Account: account},
				Spec:    site.Spec,
				Stage:   types.StageCheck,
			})
		}
		if results = append(results, result); each != nil {
			each(result)
		}
	}
	return results
}

func (m *Monitor) keepVerdict(ctx context.Context, site *catalog.Site, v SiteVerdict) error {
	if site.Err != nil || !m.home.Sites.Has(site.Name) {
		return nil
	}
	data, err := json.MarshalIndent(LastCheck{m.home.Clock.Now().UTC().Truncate(time.Second), v.Verdict, v.Hint}, "", "  ")
	if err != nil {
		return err
	}
	if err := m.home.WriteFiles(site.Name, map[string][]byte{home.CheckFile: append(data, '\n')}); err != nil {
		return err
	}
	return m.home.KB.Learn(ctx, site.Spec)
}
