package htmlform_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/htmlform"
)

func answerOf(charset, source string) *extract.Answer {
	u := &url.URL{Scheme: "https", Host: "example.com", Path: "/a/b", RawQuery: "c=1"}
	return extract.New(u, http.Header{"Content-Type": {"text/html; charset=" + charset}}, []byte(source))
}

func TestWhatAFormSends(t *testing.T) {
	for source, want := range map[string]string{
		`<base href=/x/><form><input name=q><input value=unnamed></form>`:                                                                                                  "GET /a/b?c=1 [{q }]",
		`<base href=/x/><form method=Post action="y#z"><input type=hidden name=t value=1></form>`:                                                                          "POST /x/y [{t 1}]",
		`<form action=/1><button type=button name=a></button><button name=b value=2 formaction=/2 formmethod=post></button><input type=submit name=c></form>`:              "POST /2 [{b 2}]",
		`<form action=/><input type=image name=go></form>`:                                                                                                                 "GET / [{go.x 0} {go.y 0}]",
		`<form action=/><select name=s><option>a<option selected value=2>b</select><select name=t><option> c </select><select name=m multiple><option>d</select></form>`:   "GET / [{s 2} {t c}]",
		`<form action=/><input type=radio name=r value=1><input type=radio name=r value=2 checked><input type=checkbox name=c checked><input type=checkbox name=d></form>`: "GET / [{r 2} {c on}]",
		"<form action=/><textarea name=t>\na\nb</textarea><input name=d disabled><fieldset disabled><input name=e></fieldset></form>":                                      "GET / [{t a\nb}]",
		`<input name=early form=f><form id=f action=/><input name=other form=g></form><input name=late>`:                                                                   "GET / [{early }]",
		`<table><form action=/><tr><td><input name=a></td></tr><tr><td><input name=b></td></tr></form></table><input name=after>`:                                          "GET / [{a } {b }]",
	} {
		f := htmlform.All(answerOf("utf-8", source))[0]
		if got := fmt.Sprint(f.Method, " ", strings.TrimPrefix(f.Action.String(), "https://example.com"), " ", f.Fields()); got != want {
			t.Errorf("%s\nsends %q, want %q", source, got, want)
		}
	}
}

func TestEncoding(t *testing.T) {
	forms := htmlform.All(answerOf("ks_c_5601-1987", `<form method=post enctype="multipart/form-data"></form><form accept-charset="x, UTF-8" action="javascript:go()"></form>`))
	if f := forms[0]; f.Charset != "euc-kr" || !f.Multipart {
		t.Errorf("the first form is %+v", f)
	}
	if f := forms[1]; f.Charset != "" || f.Action != nil {
		t.Errorf("the second form is %+v", f)
	}
}

func TestLabels(t *testing.T) {
	f := htmlform.All(answerOf("utf-8", `<form><input id=a name=a><label for=a>Subject <i>*</i></label>
		<label><b>State</b> <select name=b><option>Open</select></label><input name=c placeholder=Words></form>`))[0]
	for i, want := range []string{"Subject", "State", "Words"} {
		if got := f.Controls[i].Label; got != want {
			t.Errorf("control %d is called %q, want %q", i, got, want)
		}
	}
}

func TestSignIn(t *testing.T) {
	const password = `<input type=password name=pw>`
	for source, want := range map[string]string{
		`<form><input name=q></form><form method=post><input name=u>` + password:                               "u pw",
		`<form method=post action=/login><input name=company_id><input name=mb_id><input name=otp>` + password: "mb_id pw",
		`<form method=post><input name=email style="display:none"><input name=who>` + password:                 "who pw",
		`<form method=post>` + password:   " pw",
		`<form><input name=u>` + password: " ",
		`<form method=post><input name=u>` + password + `<input type=password name=again>`: " ",
		`<form method=post><input name=u>` + password + `<button>Sign up</button>`:         " ",
		`<form method=post><input name=name>` + password + `<textarea name=comment>`:       " ",
	} {
		if _, user, password := htmlform.SignIn(answerOf("utf-8", source)); user+" "+password != want {
			t.Errorf("%s\ngives %q and %q", source, user, password)
		}
	}
}
