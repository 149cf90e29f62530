package form_test

import (
	"strings"
	"testing"
)

func TestHabitsOfSites(t *testing.T) {
	const row = `<form method=post action=/><table><tr><td>`
	for _, test := range []struct{ name, source, values, want string }{
		{"a value clears its NULL box", row + `<input type=checkbox name=a_null checked><td><input name=a>
			<tr><td><input type=checkbox name=b_null checked><td><input name=b>`, `{"a": "7"}`, "POST / a=7&b_null=on&b="},
		{"and its NULL choice", row + `<select name=f><option>NULL<option></select><td><input name=a>`,
			`{"a": "7"}`, "POST / f=&a=7"},
		{"unless that is given", row + `<input type=checkbox name=a_null checked><td><input name=a>`,
			`{"a": "7", "a_null": true}`, "POST / a_null=on&a=7"},
		{"the button that finishes", `<form method=post action=/><input name=a><button name=more>More files</button>
			<button name=go>Create</button>`, `{}`, "POST / a=&go="},
		{"a draft is a detour", `<form method=post action=/><button name=d>Save draft</button><button name=s>Submit</button>`,
			`{}`, "POST / s="},
		{"so is adding another", `<form method=post action=/><button name=a>Save and add another</button>
			<button name=s>Save</button>`, `{}`, "POST / s="},
		{"but publishing is more than saving", `<form method=post action=/><button name=d>Save draft</button>
			<button name=p>Publish</button>`, `{}`, "POST / d="},
		{"a script gives the address", `<script>function go() { if (ok) { document.f.action = "/in"; document.f.submit() } }
			function other() { document.f.action = "/out" }</script>
			<form name=f method=post action="#"><button onclick="go()">Go</button>`, `{}`, "POST /in"},
		{"a handler says what to do", `<form method=post action=/><input type=hidden name=op>
			<button onclick="this.form.op.value='save'; return check()">Save</button>`, `{}`, "POST / op=save"},
		{"htmx", `<form hx-put=/7><input name=a value=1><button>Save</button>`, `{}`, "PUT /7 a=1"},
		{"a custom element is carried", `<form method=post action=/><x-select name=a value=2></x-select>
			<x-checkbox name=b value=1></x-checkbox>`, `{}`, "POST / a=2"},
		{"a choice that is looked up", `<form method=post action=/><select name=site data-url=/api/sites><option></select>`,
			`{"site": 7}`, "POST / site=7"},
		{"goes only by its id", `<form method=post action=/><select name=site data-url=/api/sites><option></select>`,
			`{"site": "Dock"}`, ""},
		{"a box that suggests texts", lookup("Dock", "Dock"), `{"site": "Pier"}`, "POST / site=Pier"},
		{"one that suggests records goes by their ids", lookup("Dock", "3"), `{"site": 7}`, "POST / site=7"},
		{"and not by their names", lookup("Dock", "3"), `{"site": "Pier"}`, ""},
		{"a tick that is copied to a hidden control", widget("0", "<input type=checkbox>"), `{"w": true}`, "POST / w=1"},
		{"is sent when it is cleared", widget("true", "<b role=switch aria-checked=true></b>"), `{"w": false}`, "POST / w=false"},
		{"a drawn list goes by its labels", widget("", "<p data-value=3>Oak<p data-value=5>Elm"), `{"w": "Elm"}`, "POST / w=5"},
		{"and keeps its value", widget("5", "<p data-value=3>Oak<p data-value=5>Elm"), `{}`, "POST / w=5"},
	} {
		if got, err := send(first(t, test.source), test.values, ""); got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

// lookup is a box in view that has no name, and the hidden control that is sent for it.
func lookup(shown, sent string) string {
	return `<form method=post action=/><label>Site <input id=site_box value="` + shown + `"></label>
		<input type=hidden id=site name=site value="` + sent + `">`
}

func TestALookupIsAFieldForPeople(t *testing.T) {
	if field := first(t, lookup("", "")).Field("site"); field.Hidden || field.Label != "Site" {
		t.Errorf("got %+v", field)
	}
	if !first(t, `<form><input id=filter><input type=hidden id=step name=step>`).Field("step").Hidden {
		t.Error("a hidden control beside another box is shown")
	}
}

func TestATableOfValuesNamesItsFieldsByTheirRows(t *testing.T) {
	f := first(t, `<form><table><thead><tr><th>Column<th>Null<th>Value<tbody>
		<tr><td>price<td><input type=checkbox name=n><td><input name=v>`)
	if got := f.Field("v").Label + ", " + f.Field("n").Label; got != "price, price Null" {
		t.Errorf("got %s", got)
	}
}

func TestDecoysAreNotTakenForCredentials(t *testing.T) {
	for _, decoys := range []string{
		`<input name=user hidden value=x><input type=password name=a hidden>`,
		`<div style="display: none"><input name=fake_email><input type=password name=a></div>`,
	} {
		user, password := first(t, `<form method=post>`+decoys+`<input name=login><input type=password name=b>
			<button>Log in</button>`).Credentials()
		if user.Name != "login" || password.Name != "b" {
			t.Errorf("beside %s they go in %s and %s", decoys, user.Name, password.Name)
		}
	}
}

func TestAUserMayBeChosenFromAList(t *testing.T) {
	f := first(t, `<form method=post><select name=language><option>en</select>
		<select name=username><option>ann<option>kim</select><input type=password name=pw><button>Log in</button>`)
	if user, _ := f.Credentials(); user == nil || user.Name != "username" {
		t.Errorf("the user goes in %+v", user)
	}
}

func TestAnIDThatGoesOnFromTheNameMayBeMadeUp(t *testing.T) {
	if got := first(t, `<form id=role-vspuktzhycne name=role><input name=a>`).Selector(); got != "form[name=role]" {
		t.Errorf("got %s", got)
	}
}

// widget is a hidden control, and what stands beside it.
func widget(sent, beside string) string {
	return `<form method=post action=/><div><input type=hidden name=w value="` + sent + `">` + beside + `</div>`
}

func TestAHiddenControlThatNoWidgetSetsStaysHidden(t *testing.T) {
	for _, source := range []string{
		widget("7", "<input type=checkbox>"),
		widget("0", "<input type=checkbox checked>"),
		widget("1", "<input type=checkbox name=other>"),
		widget("9", "<p data-value=3>Oak<p data-value=5>Elm"),
		widget("back", "<button>Save</button><a data-value=back>And go back</a><a data-value=stay>And stay</a>"),
		strings.Replace(widget("1", "<input type=checkbox>"), "name=w", "name=row_id", 1),
	} {
		if !first(t, source).Fields[0].Hidden {
			t.Errorf("it is shown in %s", source)
		}
	}
}

func TestUnnamedControlsGoByTheirLabels(t *testing.T) {
	for source, want := range map[string]string{
		`<label>Name <input value=Tern></label>`:                                                                             "Name=Tern",
		`<label for=a>Hull *</label><button id=a role=combobox data-placeholder>Choose</button>`:                             "Hull= required",
		`<b id=l>Hull</b><div role=combobox aria-labelledby="v l"><i id=v>Oak</i></div>`:                                     "Hull=Oak",
		`<b role=checkbox aria-checked=true></b><input type=checkbox aria-hidden=true><label>Lit <button>?</button></label>`: "Lit ?=on",
		`<label>Rig</label><div role=radiogroup><b role=radio>Sloop</b><b role=radio aria-checked=true>Ketch</b></div>`:      "Rig=Ketch",
		`<label>Hull <select name=h></select></label><b role=combobox aria-label=Hull>Oak</b>`:                               "",
		`<b role=switch></b><label>No</label>`:                                                                               "",
		`<input aria-label=Part><input aria-label=Part>`:                                                                     "",
		`<p hidden><input aria-label=Part><b role=switch aria-label=Lit></b>`:                                                "",
	} {
		got := ""
		for _, field := range first(t, "<form>"+source).WithUnnamed().Fields {
			if field.Unnamed {
				got += field.Name + "=" + field.Text()
			}
			if field.Required {
				got += " required"
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
