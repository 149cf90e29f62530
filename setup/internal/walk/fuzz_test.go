package walk_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/walk"
	"github.com/itda-go/itda/types"
)

// Whatever a site's pages are, the walk ends within its budget, and its draft is valid.
func FuzzWalk(f *testing.F) {
	list := table("Notes", `<td><a href=/notes/@>TITLE</a><td>Open<td><a href=/notes/@/delete>Delete</a>`, nil)
	f.Add(list+`<a href=/notes/new>New note</a><a rel=next href="?page=2">Next</a><form role=search><input name=q></form>`,
		recordPage("1", `<a href=/notes/1/edit>Edit</a>`)+recordForm("/notes/1", title("1")))
	f.Fuzz(func(t *testing.T, front, other string) {
		site := &fakeSite{menu: `<a href=/notes>Notes</a>`, answer: func(path string, _ url.Values) string {
			if path == "/" || path == "/notes" {
				return " " + front
			}
			return other
		}}
		found, _ := site.newWalk(t, "/", webpage.Front).Run(t.Context())
		if len(site.asked) > 1+walk.Budget {
			t.Errorf("%d requests were sent", len(site.asked))
		}
		d, err := webpage.DraftSite(found, draft.Options{})
		if err == nil {
			_, err = d.Finish()
		}
		if code := types.CodeOf(err); code != types.OK && code != types.NoActions && code != types.TooLarge {
			t.Errorf("got %v", err)
		}
	})
}
