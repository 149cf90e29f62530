package setup

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// A Report is the result of [Manager.Check].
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

func (m *Manager) lastCheck(name string) *LastCheck {
	var last LastCheck
	if data, err := os.ReadFile(filepath.Join(m.Sites.Dir(name), checkFile)); err != nil || json.Unmarshal(data, &last) != nil {
		return nil
	}
	return &last
}

// Check runs every read that needs no input, of one site or, if name is "", of
// all. It never sends a change. each, which may be nil, gets the results as they come.
func (m *Manager) Check(ctx context.Context, name, account string, each func(Result)) (*Report, error) {
	if account == "" {
		account = types.DefaultAccount
	}
	installed, err := m.Sites.Select(name)
	if err == nil {
		err = spec.CheckAccount(account)
	}
	if err != nil {
		return nil, err
	}
	report := &Report{Status: "ok", Verdict: Working, Sites: []SiteVerdict{}, Results: []Result{}}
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
		if report.Verdict = report.Verdict.orWorse(verdict.Verdict); report.Verdict != Working {
			report.Status = "failed"
		}
	}
	return report, nil
}

func (m *Manager) checkSite(ctx context.Context, site *catalog.Site, account string, each func(Result)) []Result {
	if e := types.AsError(site.Err); e != nil {
		return []Result{{Site: site.Name, Status: e.Code, Detail: e.Message, err: e}}
	}
	var results []Result
	for i := 0; i < len(site.Spec.Operations) && ctx.Err() == nil; i++ {
		op := &site.Spec.Operations[i]
		result := Result{Site: site.Name, Action: op.Name, Status: Skipped, Detail: whyUntriable(op)}
		if op.Format() == spec.FormatFile {
			result.Detail = "saves a file"
		}
		if result.Detail == "" {
			result = m.try(ctx, runtime.Trial{Request: runtime.Request{Action: op.Name, Account: account}, Spec: site.Spec, Stage: types.StageCheck})
		}
		if results = append(results, result); each != nil {
			each(result)
		}
	}
	return results
}

// whyUntriable returns "" for a read that needs no input.
func whyUntriable(op *spec.Operation) string {
	if !isRead(op) {
		return "changes the site"
	}
	if needed := op.RequiredInputs(); needed != nil {
		return "needs " + strings.Join(needed, ", ")
	}
	return ""
}

// try runs one read. A refusal for want of a key that the site can do without is
// no failure; a refusal of the read that verifies a key means that it is dead.
func (m *Manager) try(ctx context.Context, t runtime.Trial) Result {
	r := Result{Site: t.Spec.Site.Name, Action: t.Action, Status: types.OK}
	answer, err := m.Try(ctx, t)
	if err == nil {
		r.DurationMS, r.UpstreamStatus = &answer.Meta.DurationMS, answer.Meta.HTTPStatus
		if records, _, isList := jsontree.Records(answer.Data); isList {
			r.Records = new(len(records))
		}
		return r
	}
	r.err = types.AsError(err)
	r.Status, r.Detail, r.UpstreamStatus = r.err.Code, r.err.Message, r.err.UpstreamStatus
	auth := t.Spec.AuthOf(t.Spec.Operation(t.Action))
	if auth == nil || r.Status != types.AuthRequired && r.Status != types.APIDenied {
		return r
	}
	entryThat := func(is func(spec.Auth) bool) bool {
		return slices.ContainsFunc(t.Spec.Auth, func(a spec.Auth) bool { return a.Secret() == auth.Secret() && is(a) })
	}
	login := types.LoginCommand(r.Site, t.Account)
	switch given := m.hasSecret(ctx, t, auth); {
	case !given && entryThat(func(a spec.Auth) bool { return a.Optional }) && login == types.LoginCommand(r.Site, ""):
		r.Status, r.Detail = Skipped, "needs a sign-in: "+login
	case !given:
		r.Status, r.Detail = types.AuthRequired, "sign in: "+login
	case entryThat(func(a spec.Auth) bool { return a.Verify == t.Action }):
		r.Status = types.AuthRequired
	}
	return r
}

func (m *Manager) hasSecret(ctx context.Context, t runtime.Trial, auth *spec.Auth) bool {
	if t.Account == "" {
		t.Account = types.DefaultAccount
	}
	_, unsaved := t.Secrets[auth.Secret()]
	_, stored, _ := m.Vault.Get(ctx, vault.Key{Site: t.Spec.Site.Name, Account: t.Account, Name: auth.Secret()})
	return unsaved || stored
}

func (m *Manager) keepVerdict(ctx context.Context, site *catalog.Site, v SiteVerdict) error {
	if site.Err != nil || !m.Sites.Has(site.Name) {
		return nil
	}
	data, err := json.MarshalIndent(LastCheck{m.Clock.Now().UTC().Truncate(time.Second), v.Verdict, v.Hint}, "", "  ")
	if err != nil {
		return err
	}
	if err := m.writeFiles(site.Name, map[string][]byte{checkFile: append(data, '\n')}); err != nil {
		return err
	}
	return m.KB.Learn(ctx, site.Spec)
}
