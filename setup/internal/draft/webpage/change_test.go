package webpage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/drafttest"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// changes returns the names of the actions that need an approval.
func changes(s *spec.Spec) string {
	var names []string
	for _, op := range s.Operations {
		if op.Effect != types.Read {
			names = append(names, op.Name)
		}
	}
	return strings.Join(names, " ")
}

func userForm(id int, staff, team string) string {
	page := fmt.Sprintf(`<title>User %[1]d</title><h1>Change user</h1><form method=post action=/users/%[1]d>
		<input type=hidden name=csrfmiddlewaretoken value=token%[1]d>
		<label>Name <input name=name value="User %[1]d" required></label>
		<label><input type=checkbox name=is_active checked> Active</label>
		<label><input type=checkbox name=is_staff %[2]s> Staff</label>
		<label>Team <select name=team><option>Stores<option>Finance</select></label><button>Save</button></form>`, id, staff)
	return strings.Replace(page, "<option>"+team, "<option selected>"+team, 1)
}

func TestAnEditKeepsTheRecordsOwnValues(t *testing.T) {
	for _, address := range []string{"/users/#/edit", "/users/#", "/edit.php?user=#"} {
		at := func(id string) string { return strings.Replace(address, "#", id, 1) }
		s, text := finish(t, draftPages, answer(at("7"), userForm(7, "checked", "Finance")))
		contains(t, text, "is_staff: {type: bool", "!name: {required", "!is_staff: {type: bool, default")
		key := s.Operation("update-user").RequiredInputs()[0]
		sent := drafttest.Change(t, s, "update-user", `{"`+key+`": 8, "name": "Bo Heron"}`,
			map[string]string{at("8"): userForm(8, "", "Stores")})
		equal(t, sent, "POST /users/8 csrfmiddlewaretoken=token8&name=Bo+Heron&is_active=on&team=Stores")
	}
}

func TestChanges(t *testing.T) {
	rows := func(cell string) string {
		return `<table><tr><th>Task<th>Due<th>` +
			repeat(11, 4, `<tr><td><a href=/tasks/#>Paint the harbour wall, part #</a><td>2026-11-01<td>`+cell) + `</table>`
	}
	for _, c := range []struct {
		name, address, page string
		actions             string // all the changes that are drafted
		action, args, sent  string
		want                []string
	}{
		{
			name: "checkboxes with hidden twins", address: "/settings",
			page: `<form method=post action=/settings><input name=nickname value=kestrel>
				<input type=hidden name=digest value=0><input type=checkbox name=digest value=1 checked>
				<input type=hidden name=alerts value=0><input type=checkbox name=alerts value=1><button>Save</button></form>`,
			actions: "create-setting",
			action:  "create-setting", args: `{"digest": "0"}`, sent: "POST /settings nickname=kestrel&digest=0&alerts=0",
		},
		{
			name: "a second button", address: "/claims/review",
			page: `<form method=post action=/claims/decide><input name=remark required>
				<button name=decision value=approve>Approve</button><button name=decision value=reject>Reject</button></form>`,
			actions: "approve-claim reject-claim",
			action:  "reject-claim", args: `{"remark": "No"}`, sent: "POST /claims/decide remark=No&decision=reject",
			want: []string{"remark: {required: true}"},
		},
		{
			name: "buttons that do nothing of their own", address: "/notes/7/edit",
			page: `<form method=post action=/notes/7><input name=title value=Lunch><button name=preview>Preview</button>
				<button name=save>Save</button><button name=_continue>Save and continue editing</button>
				<button name=copy>Save as new</button><button name=x>Löschen</button><button name=cancel>Cancel</button>
				<button name=save>Save</button></form>`,
			actions: "update-note save-as-new-note delete-note",
			action:  "delete-note", args: `{"id": 7}`, sent: "POST /notes/7 title=Lunch&x=",
		},
		{
			name: "choices by their labels", address: "/assets/7/change/",
			page: `<form method=post><select name=state><option value="">-----<option value=1 selected>In use<option value=2>In repair</select>
				<select name=tags multiple><option value=r selected>Red<option value=b>Blue</select><input type=submit value=Save></form>`,
			actions: "update-asset",
			action:  "update-asset", args: `{"id": 7, "state": "In repair", "tags": ["Blue"]}`, sent: "POST /assets/7/change/ state=2&tags=b",
			want: []string{"In repair", "list: true", "!default:"},
		},
		{
			name: "another method", address: "/issues/7",
			page: `<form method=post action=/issues/7><input type=hidden name=_method value=patch>
				<input name="issue[subject]" value=Leak><input name=api_key value=k><input type=submit name=commit value=Submit></form>`,
			actions: "update-issue",
			action:  "update-issue", args: `{"id": 7, "subject": "Hole"}`,
			sent: "POST /issues/7 _method=patch&issue%5Bsubject%5D=Hole&api_key=k&commit=Submit",
			want: []string{"Left out the field api_key"},
		},
		{
			name: "a record with a name", address: "/wiki.php?title=Pier&action=edit",
			page:    `<form method=post action="/wiki.php?title=Pier&action=submit"><textarea name=text>Old</textarea><button>Save</button></form>`,
			actions: "update-wiki",
			action:  "update-wiki", args: `{"id": "Pier", "text": "A\nB"}`, sent: "POST /wiki.php?title=Pier&action=submit text=A%0D%0AB",
			want: []string{"title={id}&action=edit"},
		},
		{
			name: "a form in each row", address: "/tasks",
			page: rows(`<form method=post action="/tasks/#/close?_token=Zx81kQp0Lm3Nb7Vc5Rt#"><button>Close</button></form>
				<form method=post action=/tasks/#><input type=hidden name=_method value=delete><button>×</button></form>`),
			actions: "close-task delete-task",
			action:  "close-task", args: `{"id": 13}`, sent: "POST /tasks/13/close?_token=Zx81kQp0Lm3Nb7Vc5Rt13",
			want: []string{"!Zx81"},
		},
		{
			name: "an edit in each row", address: "/tasks",
			page: rows(`<form method=post action=/save.php><input type=hidden name=task value=#><input name=hours value=#0>
				<input name=note value=n#><button>Save</button></form>`),
			actions: "update-task",
			action:  "update-task", args: `{"id": 12, "note": "x"}`, sent: "POST /save.php task=12&hours=120&note=x",
		},
		{
			name: "a button in each row", address: "/tasks",
			page:    `<form method=post>` + rows(`<button name=remove value=#>Remove</button>`) + `</form>`,
			actions: "remove-task",
			action:  "remove-task", args: `{"id": 14}`, sent: "POST /tasks remove=14",
		},
		{
			name: "ticked rows", address: "/tasks",
			page: `<form method=post><select name=action><option value=done>Mark as done</select><button>Go</button>` +
				rows(`<input type=checkbox name=ids value=#>`) + `</form>`,
			actions: "act-on-selected-task",
			action:  "act-on-selected-task", args: `{"ids": [12, 14]}`, sent: "POST /tasks action=done&ids=12&ids=14",
			want: []string{"ids: {list: true}"},
		},
		{
			name: "a deletion by GET", address: "/tasks",
			page:    rows(`<form action=/task.php><input type=hidden name=id value=#><button>Delete</button></form>`),
			actions: "delete-task",
			action:  "delete-task", args: `{"id": 12}`, sent: "GET /task.php?id=12",
		},
		{
			name: "a mailing list by GET", address: "/board",
			page:    notices(1, 5) + `<form action=/newsletter><input name=email><button>Go</button></form>`,
			actions: "send-newsletter",
			action:  "send-newsletter", args: `{"email": "a@example.com"}`, sent: "GET /newsletter?email=a%40example.com",
		},
		{
			name: "a page size", address: "/board",
			page:    notices(1, 5) + `<form><select name=per_page><option>10<option>50</select><button>Apply</button></form>`,
			actions: "send-board",
			action:  "send-board", args: `{"per_page": "50"}`, sent: "GET /board?per_page=50",
		},
		{
			name: "a filter that is a rule", address: "/mail",
			page:    `<form method=post action=/mail/filters><input name=from><input name=folder><button>Apply filter</button></form>`,
			actions: "create-mail-filter",
			action:  "create-mail-filter", args: `{"from": "a"}`, sent: "POST /mail/filters from=a&folder=",
		},
		{
			name: "a token in the form's path", address: "/shoes/7",
			page:    `<form method=post action=/cart/add/key/Zx81kQp0Lm3Nb7Vc/shoe/7><input name=qty value=1><button>Add to cart</button></form>`,
			actions: "add-to-cart",
			action:  "add-to-cart", args: `{"id": 7, "qty": 2}`, sent: "POST /cart/add/key/Zx81kQp0Lm3Nb7Vc/shoe/7 qty=2",
			want: []string{"!Zx81"},
		},
		{
			name: "a form in the site's frame", address: "/shoes/7",
			page:    `<form method=post action=/newsletter><input name=email value="Your address"><button>Subscribe</button></form>`,
			actions: "subscribe-newsletter",
			action:  "subscribe-newsletter", args: `{"email": "a"}`, sent: "POST /newsletter email=a",
		},
		{
			name: "a page that asks before it deletes", address: "/assets/7/delete/",
			page: `<form method=post><input type=hidden name=_csrf value=T><input type=hidden name=post value=yes>
				<input type=submit value="Yes, I’m sure"></form>`,
			actions: "delete-asset",
			action:  "delete-asset", args: `{"id": 7}`, sent: "POST /assets/7/delete/ _csrf=T&post=yes",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, text := finish(t, draftPages, answer(c.address, "<title>Office</title>"+c.page))
			contains(t, text, c.want...)
			if got := changes(s); got != c.actions {
				t.Fatalf("the changes are %q, want %q:\n%s", got, c.actions, text)
			}
			equal(t, drafttest.Change(t, s, c.action, c.args, map[string]string{c.address: c.page}), c.sent)
		})
	}
}

func TestAButtonIsNotTakenForTheOneInItsPlace(t *testing.T) {
	s, _ := finish(t, draftPages, answer("/tasks/7", `<form method=post><input type=submit name=commit value=Close></form>`))
	equal(t, s.Operation("close-task").Form.Button, "Close")
}

func TestCreateAndEditStayApart(t *testing.T) {
	const form = `<form method=post action=/links><input name=url value="%s"><button>Save</button></form>`
	const footer = `<form method=post action=/feedback><textarea name=text></textarea><button>Send</button></form>`
	pages := []*extract.Answer{
		answer("/links/new", fmt.Sprintf(form, "")+footer),
		answer("/links/7/edit", fmt.Sprintf(form, "https://example.org")+footer),
		answer("/links/8/edit", fmt.Sprintf(form, "https://example.net")+footer),
	}
	for _, from := range []drafter{draftPages, webpage.DraftShapes} {
		s, _ := finish(t, from, pages...)
		equal(t, changes(s), "create-link post-feedback update-link")
		equal(t, s.Operation("create-link").Form.Page+" "+s.Operation("update-link").Form.Page, "/links/new /links/{id}/edit")
	}
}

func TestARowsIDStaysTextInItsSelector(t *testing.T) {
	page := func(ids ...string) string {
		var rows string
		for _, id := range ids {
			rows += `<form method=post action=/close><input type=hidden name=key value='` + id + `'><button>Close</button></form>`
		}
		return rows
	}
	s, _ := finish(t, draftPages, answer("/tasks", page("a", "b", "c")))
	const odd = `x"], [value="a`
	sent := drafttest.Change(t, s, "close-task", fmt.Sprintf(`{"id": %q}`, odd), map[string]string{"/tasks": page("a", odd)})
	equal(t, sent, "POST /close key=x%22%5D%2C+%5Bvalue%3D%22a")
}
