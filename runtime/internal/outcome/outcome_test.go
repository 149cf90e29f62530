package outcome_test

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
)

var notes = &url.URL{Scheme: "https", Host: "example.com", Path: "/notes"}

func noteCalled(title string) outcome.Change {
	return outcome.Of(notes, jsontree.Object{{Key: "title", Value: jsontree.String(title)}})
}

// The same heading is the site's word in one case, and the caller's in the other.
func ExampleChange_JudgePage() {
	for _, title := range []string{"Lunch", "Preview"} {
		shown := `<h2>Preview</h2><form method=post><input name=title value=` + title + `><button name=do value=save>Save</button></form>`
		p, _ := page.Parse(notes, "text/html", []byte(shown))
		verdict := noteCalled(title).JudgePage(p)
		fmt.Println(verdict.Kind == outcome.Refused, verdict.Reason, verdict.Said)
	}
	// Output:
	// true preview Preview [Next: Save, which sends do=save]
	// false unclear_answer
}

// What a redirect leads to may raise a doubt, but only a sign-in form refuses.
func FuzzJudgeRedirect(f *testing.F) {
	f.Add("Lunch", `<h1>Are you sure?</h1><form method=post><input type=hidden name=title value=Lunch><button>Yes</button></form>`)
	f.Add("", `<p class=error>No</p><form><input type=password name=p></form>`)
	f.Fuzz(func(t *testing.T, title, markup string) {
		p, err := page.Parse(notes, "text/html", []byte(markup))
		if err != nil {
			t.Skip()
		}
		change := noteCalled(title)
		change.JudgePage(p)
		verdict := change.JudgeRedirect(outcome.Landing{Addresses: []*url.URL{notes}, Status: 200, Page: p})
		if verdict.Kind == outcome.Refused && verdict.Reason != outcome.ReasonSignIn {
			t.Errorf("refused: %+v", verdict)
		}
	})
}

func TestAFailureUnderStatus200IsNoSuccess(t *testing.T) {
	for want, answers := range map[outcome.Kind][]string{
		outcome.Refused: {`{"isSuccess":false,"Message":"No"}`},
		outcome.Doubtful: {
			`false`, `{"code":500,"message":"Oops"}`, `{"errorMessage":"Taken","errorCode":12}`, `{"data":{"error":"Taken"}}`,
			`[{"error":{"type":7}}]`, `{"jsonrpc":"2.0","id":1,"error":{"code":-1}}`,
			"ERROR: no such row", "failed", `<?xml version="1.0"?><r><error code="3">Not permitted</error></r>`,
			`<?xml version="1.0"?><s:Envelope><s:Body><s:Fault><faultstring>No</faultstring></s:Fault></s:Body></s:Envelope>`,
			`<script>alert("권한이 없습니다");history.back();</script>`, `<script>location.href="/list?error=1"</script>`,
			`<meta http-equiv=refresh content="0;url=/login.php">`,
		},
		outcome.Accepted: {
			`true`, `{"id":7}`, `{"errcode":0,"errmsg":"ok"}`, `{"errorCode":"0000","error":null}`, `{"code":200}`, `{"result":404}`,
			`{"id":7,"status":"failed","error":"disk full"}`, `{"data":{"id":7,"status":"failed"}}`, `{"title":"Error 500"}`,
			`{"jsonrpc":"2.0","id":1,"result":true}`, "", "OK", "Error 500", "Saved with 0 errors",
			`<?xml version="1.0"?><r><error>0</error><errors/><job><error>Disk full</error></job></r>`,
			`<script>alert("Saved");location.href="/notes/7"</script>`, `<meta http-equiv=refresh content="1;url=/notes">Saved`,
		},
	} {
		for _, answer := range answers {
			if got := judge(noteCalled("Error 500"), []byte(answer)); got.Kind != want {
				t.Errorf("%s gives %+v", answer, got)
			}
		}
	}
}

func TestABlankFormAloneIsNoSignOfANewRecord(t *testing.T) {
	const blank = `<form method=post><input type=hidden name=step value=%d><input name=title><button>Create</button></form>`
	before, _ := page.Parse(notes, "text/html", fmt.Appendf(nil, blank, 1))
	for beside, want := range map[string]outcome.Kind{
		"": outcome.Doubtful, "<ul><li>Lunch</ul>": outcome.Accepted, "<p class=success>Saved</p>": outcome.Accepted,
	} {
		change := noteCalled("Lunch")
		change.Before, change.Form = before, form.All(before)[0]
		if got := judge(change, fmt.Appendf(nil, blank+beside, 2)); got.Kind != want {
			t.Errorf("beside %q: %+v", beside, got)
		}
	}
}

func judge(change outcome.Change, answer []byte) outcome.Verdict {
	if data, err := jsontree.Parse(answer); err == nil {
		return change.JudgeJSON(data)
	}
	if bytes.HasPrefix(answer, []byte("<")) && !bytes.HasPrefix(answer, []byte("<?xml")) {
		p, _ := page.Parse(notes, "text/html; charset=utf-8", answer)
		return change.JudgePage(p)
	}
	return change.JudgeText(answer)
}

// A site's words come back as text, whatever it answers with.
func FuzzJudgeAnswer(f *testing.F) {
	f.Add(`{"errors":[{"message":"Title is taken"}],"data":{"ok":false}}`)
	f.Add(`<s:Envelope><s:Body><s:Fault><faultstring>No</faultstring></s:Fault></s:Body></s:Envelope>`)
	f.Add(`ERROR: no such note`)
	f.Fuzz(func(t *testing.T, answer string) {
		said := []string{noteCalled("Lunch").JudgeText([]byte(answer)).Said}
		if v, err := jsontree.Parse([]byte(answer)); err == nil {
			said = append(said, noteCalled("Lunch").JudgeJSON(v).Said, outcome.InJSON(v))
		}
		if all := strings.Join(said, " "); utf8.ValidString(answer) && !utf8.ValidString(all) {
			t.Errorf("a character was cut: %q", all)
		}
	})
}
