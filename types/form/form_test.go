package form_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

const origin = "https://example.com"

func parseAs(t testing.TB, charset, source string) *page.Page {
	t.Helper()
	u, _ := url.Parse(origin + "/a/b?c=1")
	p, err := page.Parse(u, "text/html; charset="+charset, []byte(source))
	if err != nil {
		t.Skip(err)
	}
	return p
}

func parse(t testing.TB, source string) *page.Page { return parseAs(t, "utf-8", source) }

func first(t testing.TB, source string) *form.Form { return form.All(parse(t, source))[0] }

// send fills f with values, a JSON object, presses a button, and describes the request.
func send(f *form.Form, values, button string) (string, error) {
	given, err := jsontree.Parse([]byte(values))
	if err != nil {
		return "", err
	}
	if f, err = f.Fill(given.(jsontree.Object)); err != nil {
		return "", err
	}
	b, err := f.Button(button)
	if err != nil {
		return "", err
	}
	s, err := f.Submit(b)
	if err != nil {
		return "", err
	}
	req := s.Request()
	return strings.TrimSpace(fmt.Sprint(req.Method, " ", req.URL.RequestURI(), " ", string(req.Body))), nil
}

func TestAnUntouchedForm(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"no action ignores the base", `<base href=/x/><form><input name=q><input value=unnamed>`, "GET /a/b?q="},
		{"base and fragment", `<base href=/x/><form method=Post action="y#z"><input type=hidden name=t value=1>`, "POST /x/y t=1"},
		{"empty query keys", `<form method=post action="?edit&x=&y">`, "POST /a/b?edit&x=&y"},
		{"the button's own target", `<form action=/1><button type=button name=a></button>
			<button name=b value=2 formaction=/2 formmethod=post></button><input type=submit name=c>`, "POST /2 b=2"},
		{"image button", `<form action=/><input type=image name=go>`, "GET /?go.x=0&go.y=0"},
		{"selects", `<form action=/><select name=s><option>a<option selected value=2>b</select>
			<select name=t><option disabled>x<option> c  d </select><select name=m multiple><option>d</select>
			<select name=u><option selected disabled>Choose<option>e</select><select name=v size=3><option>f</select>`,
			"GET /?s=2&t=c+d"},
		{"boxes", `<form action=/><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
			<input type=checkbox name=c checked><input type=checkbox name=d>`, "GET /?r=2&c=on"},
		{"repeated names keep their places", `<form action=/><input name=a value=1><input name=b><input name=a value=2>`,
			"GET /?a=1&b=&a=2"},
		{"line breaks", "<form action=/><textarea name=t>\na\nb</textarea><input name=i value='a\nb'>", "GET /?t=a%0D%0Ab&i=ab"},
		{"disabled", `<form action=/><input name=d disabled><fieldset disabled><legend><input name=l></legend><input name=e>`,
			"GET /?l="},
		{"owners", `<input name=early form=f><form id=f action=/><input name=other form=g></form><input name=late>`, "GET /?early="},
		{"across a table", `<table><form action=/><tr><td><input name=a></td></tr><tr><td><input name=b></td></tr></form></table>
			<input name=after>`, "GET /?a=&b="},
		{"charset and direction", `<form action=/><input type=hidden name=_charset_><input name=t dirname=d dir=rtl>`,
			"GET /?_charset_=UTF-8&t=&d=rtl"},
		{"values that do not fit", `<form action=/><input type=number name=n value=x><input type=range name=r><input type=color name=c>`,
			"GET /?n=&r=50&c=%23000000"},
		{"plain text", `<form method=post action=/ enctype=text/plain><input name=a value="b c">`, "POST / a=b c"},
		{"Save comes before the first button", `<form method=post action=/><button name=d>Delete</button>
			<button name=p>Preview</button><button name=s>Update</button>`, "POST / s="},
	} {
		if got, err := send(first(t, test.source), "{}", ""); got != test.want {
			t.Errorf("%s: sends %q (%v), want %q", test.name, got, err, test.want)
		}
	}
}

const asset = `<form method=post action=/>
	<input name=name value=Kite>
	<input type=hidden name=insured value=0><label><input type=checkbox name=insured value=1 checked> Insured</label>
	<select name=state><option value=1>In use<option value=2>In repair<option value=3>1</select>
	<input type=hidden name=tags><select name=tags multiple><option value=a selected>Red<option value=b>Blue</select>
	<input name=code value=K readonly><input type=date name=due>
	<button name=do value=save>Save</button><button name=do value=copy>Save as new</button>`

func TestFillReplacesOnlyWhatIsGiven(t *testing.T) {
	const untouched = "POST / name=Kite&insured=0&insured=1&state=1&tags=&tags=a&code=K&due=&do=save"
	for _, test := range []struct{ values, button, old, new string }{
		{`{"name": "Box & lid"}`, "", "Kite", "Box+%26+lid"},
		{`{"name": null}`, "", "Kite", ""},
		{`{"insured": false}`, "", "&insured=1", ""},
		{`{"insured": "true", "code": "K"}`, "", "", ""},
		{`{"state": "in REPAIR"}`, "", "state=1", "state=2"},
		{`{"state": 1}`, "", "", ""},
		{`{"tags": ["Blue", "a", "b"]}`, "", "tags=a", "tags=a&tags=b"},
		{`{"tags": []}`, "", "&tags=a", ""},
		{`{}`, "do=copy", "save", "copy"},
		{`{}`, "save as new", "save", "copy"},
	} {
		want := strings.Replace(untouched, test.old, test.new, 1)
		if got, err := send(first(t, asset), test.values, test.button); got != want {
			t.Errorf("%s %s sends %q (%v), want %q", test.values, test.button, got, err, want)
		}
	}
}

func TestFillSaysWhatIsWrong(t *testing.T) {
	for values, want := range map[string]string{
		`{"nmae": "x"}`:        `did you mean "name"`,
		`{"state": "Lost"}`:    "must be one of In use, In repair",
		`{"state": null}`:      "must be one of",
		`{"insured": "maybe"}`: "true or false",
		`{"name": "a\nb"}`:     "one line",
		`{"name": ["a", "b"]}`: "one value",
		`{"code": "L"}`:        "read-only",
		`{"due": "31.1.2025"}`: "like 2025-01-31",
	} {
		_, err := send(first(t, asset), values, "")
		if types.CodeOf(err) != types.BadRequest || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", values, err, want)
		}
	}
}

func TestFillLeavesTheOriginal(t *testing.T) {
	f := first(t, asset)
	filled, _ := f.Fill(jsontree.Object{{Key: "state", Value: jsontree.String("2")}})
	if got := fmt.Sprint(f.Field("state").Shown(), " → ", filled.Field("state").Shown()); got != "In use → In repair" {
		t.Error(got)
	}
}

func TestCharset(t *testing.T) {
	forms := form.All(parseAs(t, "ks_c_5601-1987", `<form action=/><input name=q></form>
		<form action=/ accept-charset="x, UTF-8"><input name=q></form>`))
	for i, want := range []string{"GET /?q=%C7%D1%26%23128512%3B", "GET /?q=%ED%95%9C%F0%9F%98%80"} {
		if got, err := send(forms[i], `{"q": "한😀"}`, ""); got != want {
			t.Errorf("form %d sends %q (%v), want %q", i, got, err, want)
		}
	}
}

func TestAFile(t *testing.T) {
	f := first(t, `<form method=post enctype=multipart/form-data><input type=file name=a><input type=file name=b>`)
	filled, _ := f.Fill(jsontree.Object{{Key: "a", Value: jsontree.String(`/home/x/"1".png`)}})
	s, err := filled.Submit(nil)
	if err != nil {
		t.Fatal(err)
	}
	req := s.Request()
	before, after := string(req.Body[:req.Upload.Offset]), string(req.Body[req.Upload.Offset:])
	if !strings.HasSuffix(before, "name=\"a\"; filename=\"%221%22.png\"\r\nContent-Type: image/png\r\n\r\n") ||
		!strings.Contains(after, `name="b"; filename=""`) {
		t.Errorf("the body is %q, the file, and %q", before, after)
	}
	if _, err := send(f, `{"a": "1", "b": "2"}`, ""); err == nil {
		t.Error("two files were taken, and one would be sent empty")
	}
}

func TestAScriptsFormIsNotSent(t *testing.T) {
	for _, source := range []string{`<form action="javascript:go()">`, `<form method=dialog>`} {
		if got, err := send(first(t, source), "{}", ""); err == nil {
			t.Errorf("%s sends %s", source, got)
		}
	}
}

func TestLabels(t *testing.T) {
	f := first(t, `<form><input id=a name=a><label for=a>Subject <i>*</i></label>
		<label><b>State</b> <select name=b><option>Open</select></label><input name=c placeholder=Words>
		<table><tr><th>Due:<td><input name=d><tr><th>Size<td><input type=radio name=e value=s>Small <input type=radio name=e value=l>Large</table>
		<table><thead><tr><th>Row<th>Hours<th>Delete?<tbody><tr><td>Row 11<td><input name=f><td><input type=checkbox name=g></table>
		<p>Price <span><span>$</span><input name=h></span>
		<p><label for=i>Listed</label><span><label><input type=radio id=i name=i value=1>Yes</label><label><input type=radio name=i value=0>No</label></span>
		<div><input type=checkbox id=j name=j><label for=j>Minor</label><textarea name=k></textarea></div>`)
	for i, want := range []string{"Subject", "State", "Words", "Due", "Size", "Hours", "Delete?", "Price", "Listed", "Minor", ""} {
		if got := f.Fields[i].Label; got != want {
			t.Errorf("field %d is called %q, want %q", i, got, want)
		}
	}
	if got := fmt.Sprint(f.Field("e").Choices, f.Field("i").Choices); got != "[{s Small} {l Large}] [{1 Yes} {0 No}]" {
		t.Errorf("the choices are %s", got)
	}
}

func TestButtonKinds(t *testing.T) {
	for button, want := range map[string]form.Kind{
		`<button>Update</button>`:                         form.Save,
		`<button>Cancel order</button>`:                   form.Save,
		`<button>Save and preview</button>`:               form.Save,
		`<button>Cancel</button>`:                         form.Cancel,
		`<input type=submit name=cancel value=Atcelt>`:    form.Cancel,
		`<input type=submit name=wpPreview value=Rodyti>`: form.Preview,
		`<button>미리보기</button>`:                           form.Preview,
		`<button>Eintrag löschen</button>`:                form.Delete,
		`<button name=_delete><svg></svg></button>`:       form.Delete,
	} {
		if got := first(t, "<form>"+button).Buttons[0].Kind; got != want {
			t.Errorf("%s is %s, want %s", button, got, want)
		}
	}
}

func TestAnIDStaysWithItsForm(t *testing.T) {
	row := func(id int, token string) string {
		return fmt.Sprintf(`<form method=post action=/close><input type=hidden name=csrf value=%s>
			<input type=hidden name=task value=%d><button>Close</button></form>`, token, id)
	}
	id := form.All(parse(t, row(1, "a")+row(2, "b")))[1].ID
	f, err := form.Find(parse(t, row(3, "c")+row(1, "d")+row(2, "e")), id)
	if err != nil || f.Field("task").Text() != "2" {
		t.Errorf("after a row was added, %s finds %+v (%v)", id, f, err)
	}
	if _, err := form.Find(parse(t, row(1, "d")+row(3, "e")), id); err == nil {
		t.Errorf("%s finds a form after its own row went", id)
	}
	if _, err := form.Find(parse(t, row(1, "d")+row(3, "e")), "form"); err == nil {
		t.Error("a selector for two forms finds one")
	}
}

func TestASelectorFitsOtherRecords(t *testing.T) {
	for _, template := range []string{
		`<form id=edit_user_# action=/users/#><input name="user[name]" value=n#></form>`,
		`<form action=/tasks/#/close><button>Close</button></form><form action=/tasks/#/copy><button>Copy</button></form>`,
		`<form><input type=hidden name=op value=pin></form><form><input type=hidden name=op value=lock></form>`,
		`<form method=post><input name=note></form><form method=post><input name=note></form>`,
		`<table><form><tr><td><input name=title value=#></td></tr></form></table>`,
	} {
		record := func(id string) *page.Page {
			return parse(t, strings.ReplaceAll(template, "#", id)+`<form><input name=q></form>`)
		}
		selector := form.All(record("7"))[0].Selector()
		other := record("8")
		if f, err := form.Find(other, selector); err != nil || f.Node != form.All(other)[0].Node {
			t.Errorf("%s\n%q finds another form (%v)", template, selector, err)
		}
	}
}

func FuzzForms(f *testing.F) {
	f.Add(asset)
	f.Add(`<form id=f method=post><label>Name<input name=u></label><input type=password name=p></form><select form=f name=s><option>a`)
	f.Add(`<table><form action=//a accept-charset=euc-kr><tr><td><input type=radio name=r checked><input type=image name=go formaction=b>`)
	f.Fuzz(func(t *testing.T, source string) {
		p := parse(t, source)
		for _, f := range form.All(p) {
			if found, err := form.Find(p, f.ID); err != nil || found.Node != f.Node {
				t.Errorf("the ID %q does not find its form: %v", f.ID, err)
			}
			f.Selector()
			f.Purpose()
			for _, b := range f.Buttons {
				if s, err := f.Submit(b); err == nil && !strings.HasPrefix(s.Request().URL.Scheme, "http") {
					t.Errorf("a form goes to %s", s.URL)
				}
			}
		}
	})
}
