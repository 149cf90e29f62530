package outcome_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/itda-go/itda/runtime/internal/outcome"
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
