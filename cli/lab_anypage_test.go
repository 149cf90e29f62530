//go:build lab

package cli_test

import (
	"context"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page/reading"
)

// A browsingAgent has only open-page and send-form, and knows only what they showed it.
type browsingAgent struct {
	labApp
	itda *runtime.Runtime
}

// A shownPage is a reading, and the address that it was asked for by.
type shownPage struct {
	Address, Text string
	NextPage      string `json:"next_page"`
	Menu          []reading.Link
	Forms         []struct {
		ID      string
		Purpose form.Purpose
		Fields  []shownField
	}
}

type shownField struct{ Name string }

func newBrowsingAgent(t *testing.T, name, front string) browsingAgent {
	app := openLab(t, name)
	m, err := setup.Open(setup.Config{Runtime: runtime.Config{
		Home: t.TempDir(), AllowLocal: true, DirectOnly: true, Clock: &clocktest.Clock{},
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "open sesame"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	options := setup.Options{
		URL: app.url + front, Name: name, Window: setup.Never, Consent: person.Consent{Yes: true},
	}
	options.User = app.user
	options.Read = func(context.Context, string) (string, error) { return app.password, nil }
	if _, err := m.Setup(t.Context(), options, silent{}); err != nil {
		t.Fatal(err)
	}
	return browsingAgent{app, m.Runtime()}
}

type pageInputs = map[string]any

// call runs an action, which must need an approval exactly if isChange.
func (b browsingAgent) call(action string, inputs pageInputs, isChange bool) shownPage {
	b.t.Helper()
	ctx, req := context.Background(), runtime.Request{Action: b.name + "." + action, Inputs: inputs} // it also runs in clean-ups
	result, err := b.itda.Call(ctx, req)
	if waits := types.CodeOf(err) == types.ApprovalRequired; waits != isChange {
		b.t.Fatalf("%s %v: %v", action, inputs, err)
	}
	if isChange {
		req.Approval = types.AsError(err).Approval
		if _, err := b.itda.Decide(ctx, req.Approval, true); err != nil {
			b.t.Fatal(err)
		}
		result, err = b.itda.Call(ctx, req)
	}
	shown := shownPage{Address: inputs["address"].(string)}
	if err == nil {
		err = result.Decode(&shown)
	}
	if err != nil {
		b.t.Fatalf("%s %v: %v", action, inputs, err)
	}
	return shown
}

func (b browsingAgent) open(address string) shownPage {
	b.t.Helper()
	return b.call("open-page", pageInputs{"address": address}, false)
}

// follow opens the first link of p whose label matches.
func (b browsingAgent) follow(p shownPage, label string) shownPage {
	b.t.Helper()
	if link := regexp.MustCompile(`\[` + label + `\]\((\S+)\)`).FindStringSubmatch(p.Text); link != nil {
		return b.open(link[1])
	}
	for _, entry := range p.Menu {
		if regexp.MustCompile("^" + label + "$").MatchString(entry.Text) {
			return b.open(entry.Address)
		}
	}
	b.t.Fatalf("no link says %s in %+v", label, p)
	return p
}

// formWith returns the id of p's form that has this purpose and field.
func (b browsingAgent) formWith(p shownPage, purpose form.Purpose, field string) string {
	b.t.Helper()
	for _, f := range p.Forms {
		if f.Purpose == purpose && slices.Contains(f.Fields, shownField{field}) {
			return f.ID
		}
	}
	b.t.Fatalf("no %s form has %s in %+v", purpose, field, p.Forms)
	return ""
}

func (b browsingAgent) search(p shownPage, field, words string) shownPage {
	b.t.Helper()
	inputs := pageInputs{"address": p.Address, "form": b.formWith(p, form.Search, field), "values": pageInputs{field: words}}
	return b.call("open-page", inputs, false)
}

// send sends the form of p that has field.
func (b browsingAgent) send(p shownPage, field string, values pageInputs) shownPage {
	b.t.Helper()
	return b.call("send-form", pageInputs{"address": p.Address, "form": b.formWith(p, form.Change, field), "values": values}, true)
}

// countListed pages through a list, and counts the different matches of record.
func (b browsingAgent) countListed(p shownPage, record string) int {
	b.t.Helper()
	var found []string
	for range 20 {
		found = append(found, regexp.MustCompile(record).FindAllString(p.Text, -1)...)
		if p.NextPage == "" {
			break
		}
		p = b.open(p.NextPage)
	}
	slices.Sort(found)
	return len(slices.Compact(found))
}

func (b browsingAgent) mustWait(address string) {
	b.t.Helper()
	_, err := b.itda.Call(b.t.Context(), runtime.Request{Action: b.name + ".open-page", Inputs: pageInputs{"address": address}})
	if types.CodeOf(err) != types.ApprovalRequired {
		b.t.Errorf("opening %s gave %v", address, err)
	}
}

func (b browsingAgent) mustHold(what, got string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if !strings.Contains(html.UnescapeString(got), part) {
			b.t.Errorf("%s lacks %q:\n%s", what, part, got)
		}
	}
}

// seededRecords is how many records the lab gives each app.
const seededRecords = 64

func TestLabAnyPageOnDjango(t *testing.T) {
	b := newBrowsingAgent(t, "django", "/admin/")
	b.mustWait("/admin/stock/asset/21/history/")
	assets := b.follow(b.open(""), "Assets")
	if listed := b.countListed(assets, `/asset/\d+/change/`); listed < seededRecords {
		t.Errorf("paging gave %d assets", listed)
	}
	record := b.follow(b.search(assets, "q", "Zeppelin"), "Zeppelin hangar inspection")
	b.mustHold("the record", record.Text, "Zeppelin hangar inspection", "210.5")
	b.mustWait("/admin/stock/asset/21/delete/")
	b.mustWait("/admin/logout/")

	name := "Scratch " + labWord()
	values := pageInputs{"name": name, "location": "Dock", "status": "In repair", "price": "12.50", "insured": true, "notes": "Kept"}
	b.send(b.follow(assets, "Add asset"), "name", values)
	created := b.follow(b.search(assets, "q", name), name)
	path, _, _ := strings.Cut(created.Address, "change/")
	t.Cleanup(func() {
		confirm := b.call("open-page", pageInputs{"address": path + "delete/"}, true)
		b.call("send-form", pageInputs{"address": confirm.Address, "form": confirm.Forms[len(confirm.Forms)-1].ID}, true)
	})
	b.send(created, "name", pageInputs{"price": "13.75"})
	row := regexp.MustCompile(`(?m)^.*` + name + `.*$`).FindString(b.search(assets, "q", name).Text)
	b.mustHold("the app's row", row, "In repair", "Dock", "13.75", "True")
	b.mustHold("the app's form", b.open(created.Address).Text, "Kept")
}

func TestLabAnyPageOnShaarli(t *testing.T) {
	b := newBrowsingAgent(t, "shaarli", "/")
	b.mustWait("/admin/tools?x=1")
	front := b.open("/")
	if listed := b.countListed(front, `docs\.example\.test/\d+`); listed < seededRecords {
		t.Errorf("paging gave %d links", listed)
	}
	record := b.follow(b.search(front, "searchterm", "Zeppelin"), `[^\]]*permalink`)
	b.mustHold("the private record", record.Text, "Zeppelin hangar inspection", "Made-up text number 21.")

	word := "scratch" + labWord()
	editor := b.send(b.follow(front, "Shaare"), "post", pageInputs{"post": "https://docs.example.test/" + word})
	b.send(editor, "lf_title", pageInputs{"lf_title": word, "lf_description": "Kept", "lf_tags": "scratch", "lf_private": false})
	created := b.follow(b.search(front, "searchterm", word), "Edit")
	t.Cleanup(func() { b.deleteShaare(created.Address) })
	b.send(created, "lf_title", pageInputs{"lf_title": word + " renamed"})
	public := b.fetch("GET", b.url+"/feed/atom?searchterm="+word, "", false)
	b.mustHold("the app's feed", string(public.Body), word+" renamed", "Kept", `term="scratch"`, "example.test/"+word)
}

// deleteShaare removes the link that is edited at editor. Its Delete link carries
// a token, which no agent is given.
func (a labApp) deleteShaare(editor string) {
	token := func(address string) string {
		return regexp.MustCompile(`name="token" value="(\w+)"`).FindStringSubmatch(string(a.fetch("GET", address, "", false).Body))[1]
	}
	a.fetch("POST", a.url+"/login", "login="+a.user+"&password="+a.password+"&token="+token(a.url+"/login"), false)
	a.fetch("GET", a.url+"/admin/shaare/delete?id="+editor[strings.LastIndex(editor, "/")+1:]+"&token="+token(editor), "", false)
}
