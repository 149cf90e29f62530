package setup_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

// A cloudRig is a person at a terminal, with a data directory and a [cloudSite].
type cloudRig struct {
	*testing.T
	*setup.Manager
	site     cloudSite
	url, dir string
	prompts  []string
}

func newCloudRig(t *testing.T) *cloudRig {
	r := &cloudRig{T: t, dir: t.TempDir()}
	server := httptest.NewServer(&r.site)
	t.Cleanup(server.Close)
	r.url = server.URL
	var err error
	r.Manager, err = setup.Open(setup.Config{Runtime: runtime.Config{
		Home: r.dir, AllowLocal: true, DirectOnly: true, Clock: &clocktest.Clock{},
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "open sesame"},
	}})
	r.must(err)
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (*cloudRig) Step(int, int, string)                               {}
func (*cloudRig) Tell(string)                                         {}
func (*cloudRig) Enter(context.Context) <-chan struct{}               { return nil }
func (*cloudRig) Confirm(context.Context, string, bool) (bool, error) { return true, nil }

func (r *cloudRig) Ask(_ context.Context, prompt string) (string, error) {
	r.prompts = append(r.prompts, prompt)
	return cloudEmail, nil
}

func (r *cloudRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%s: %v", types.CodeOf(err), err)
	}
}

func (r *cloudRig) holds(got string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			r.Errorf("got %s\nwant %s in it", got, part)
		}
	}
}

func (r *cloudRig) setUp(path, template, base string) {
	r.Helper()
	_, err := r.Setup(r.Context(), setup.Options{
		URL: r.url + path, Name: "corp", Template: template, BaseURL: base,
		Window: setup.Never, Consent: person.Consent{Yes: true, Force: true},
	}, r)
	r.must(err)
}

func (r *cloudRig) login(secret string, piped bool) error {
	read := func(_ context.Context, prompt string) (string, error) {
		r.prompts = append(r.prompts, prompt)
		return secret, nil
	}
	_, err := r.Login(r.Context(), setup.SignIn{Site: "corp", Piped: piped, Answers: setup.Answers{Read: read}}, r)
	return err
}

// call makes a call written as `action {"input": 1}`, approving it if need be, and
// returns its result or its error as JSON.
func (r *cloudRig) call(call string) string {
	result, err := r.try(call, "")
	var outcome any = result
	if err != nil {
		outcome = types.AsError(err)
	}
	encoded, _ := jsontree.From(outcome)
	return string(jsontree.Encode(encoded))
}

func (r *cloudRig) try(call, next string) (*runtime.Result, error) {
	action, args, _ := strings.Cut(call, " ")
	req := runtime.Request{Action: "corp." + action, Next: next}
	if args != "" {
		r.must(json.Unmarshal([]byte(args), &req.Inputs))
	}
	result, err := r.Runtime().Call(r.Context(), req)
	if types.CodeOf(err) != types.ApprovalRequired {
		return result, err
	}
	req.Approval = types.AsError(err).Approval
	_, err = r.Runtime().Decide(r.Context(), req.Approval, true)
	r.must(err)
	return r.Runtime().Call(r.Context(), req)
}

// requireWholeList follows a list of 60 to its end.
func (r *cloudRig) requireWholeList(call, key string) {
	r.Helper()
	seen := map[string]bool{}
	for next, pages := "", 0; pages == 0 || next != "" && pages < 5; pages++ {
		result, err := r.try(call, next)
		r.must(err)
		for _, value := range jsontree.FindAll(result.Data, "/*/"+key) {
			seen[jsontree.Text(value)] = true
		}
		next = result.Meta.Next
	}
	if len(seen) != 60 {
		r.Errorf("%s gives %d records", call, len(seen))
	}
}

func TestJiraCloud(t *testing.T) {
	r := newCloudRig(t)
	r.setUp("/browse/HB-7", "", "")
	r.holds(r.call(`get-issue {"key":"HB-7"}`), `"not_found"`, "itda login corp")
	r.must(r.login(cloudToken, false))
	r.holds(strings.Join(r.prompts, "\n"), "Email address on corp\nAPI token for "+cloudEmail)

	r.requireWholeList("list-issues", "key")
	r.holds(r.call(`list-issues {"jql":"order by created"}`), `"site_rejected"`, "add a search restriction")
	r.holds(r.call(`create-issue {"project":"HB","title":"Lost"}`), `"action_outcome_unknown"`, `"result":"unknown"`)
	if got := r.call(`get-issue {"key":"HB-99"}`); strings.Contains(got, "sign in") {
		t.Errorf("signed in, a missing issue is %s", got)
	}

	r.site.revoke()
	r.holds(r.call("list-issues"), `"auth_required"`, "itda login corp")
	r.holds(r.call(`get-issue {"key":"HB-7"}`), `"auth_required"`)
}

func TestConfluenceCloud(t *testing.T) {
	r := newCloudRig(t)
	r.setUp("/wiki", "confluence", "")
	if err := r.login("ATATT3xFfGF0made0up0wrong", false); types.CodeOf(err) != types.AuthRequired {
		t.Errorf("a wrong token gets %v", err)
	}
	r.must(r.login(cloudEmail+":"+cloudToken, true))

	r.requireWholeList(`search {"q":"note"}`, "id")
	r.holds(r.call(`get-page {"title":"Tides","space":"DEV"}`), "High tide at six.")
	r.holds(r.call(`get-page {"title":"Nope"}`), `"not_found"`)
	r.holds(r.call(`list-pages {"space":"DVE"}`), `"bad_request"`, "list-spaces")
	r.holds(r.call(`get-attachment {"id":7,"name":"plan.png"}`), `"bytes":6`)
	r.holds(r.call(`create-page {"space":"DEV","title":"New","text":"<p>One</p>"}`), `"ok"`)
	r.holds(r.site.lastChange(), `POST /wiki/api/v2/pages {"spaceId":"98306",`)
	r.holds(r.call(`edit-page {"id":7,"edits":[{"input":"text","old":"six","new":"ten"}]}`), `"ok"`)
	r.holds(r.site.lastChange(), `"id":"7","status":"current","title":"Tides"`, "High tide at ten.", `"number":4`)
	r.holds(r.call(`get-page-by-id {"id":8}`), `"not_found"`)

	r.site.revoke()
	r.holds(r.call(`get-page-by-id {"id":7}`), `"auth_required"`, "itda login corp")
	r.holds(r.call(`search {"q":"note"}`), `"auth_required"`)
	r.holds(r.call(`list-pages {"space":"DEV"}`), `"auth_required"`)
}

func TestATokenWithScopesIsLedToTheGateway(t *testing.T) {
	for product, root := range map[string]string{"jira": "", "confluence": "/wiki"} {
		t.Run(product, func(t *testing.T) {
			r := newCloudRig(t)
			r.setUp(root, product, "")
			route := "/ex/" + product + "/" + cloudID
			refusal := types.AsError(r.login(scopedToken, false))
			if refusal == nil {
				t.Fatal("the site's own address took it")
			}
			r.holds(refusal.Remedy, "--base-url https://api.atlassian.com"+route+root+"`")

			r.setUp(root, product, r.url+route)
			r.must(r.login(scopedToken, false))
			r.holds(r.call("whoami"), "Mina Park")
		})
	}
}

func TestRefreshMovesAnOldTemplateToCloud(t *testing.T) {
	r := newCloudRig(t)
	installed := filepath.Join(r.dir, "specs", "corp")
	r.must(os.MkdirAll(installed, 0o700))
	for _, name := range []string{"spec.yaml", "sources.json"} {
		old, err := os.ReadFile(filepath.Join("testdata", "confluence-0.1.0", name))
		r.must(err)
		moved := strings.ReplaceAll(string(old), "https://corp.example", r.url)
		r.must(os.WriteFile(filepath.Join(installed, name), []byte(moved), 0o600))
	}
	r.must(r.login("Basic "+base64.StdEncoding.EncodeToString([]byte(cloudEmail+":"+cloudToken)), true))
	r.holds(r.call("list-spaces"), `"route_gone"`, "itda refresh corp")
	r.holds(r.call(`get-attachment {"id":7,"name":"plan.png"}`), `"api_denied"`)
	r.holds(r.call("whoami"), "Mina Park") // so the account was not paused

	plan, err := r.PlanRefresh(t.Context(), "corp", person.Consent{Yes: true}, r)
	r.must(err)
	_, err = r.ApplyRefresh(t.Context(), plan, nil)
	r.must(err)
	r.holds(r.call("list-spaces"), "Development")
	r.holds(r.call(`get-page {"title":"Tides","space":"DEV"}`), "High tide at six.")
	r.holds(r.call(`get-attachment {"id":7,"name":"plan.png"}`), `"bytes":6`)
	r.requireWholeList(`search {"q":"note"}`, "id")
	r.must(r.login(cloudToken, false))

	again, err := r.PlanRefresh(t.Context(), "corp", person.Consent{Yes: true}, r)
	r.must(err)
	if again.Changed() {
		t.Errorf("a second refresh finds %v", again.Lines)
	}
}
