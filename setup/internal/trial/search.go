package trial

import (
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// Exploring sends no POST, so a search by POST is drafted untried. The site may need
// what a script adds to it, and answer with its whole list.

// readWithWords is [Read], and for such a search also checks that words narrow it.
func (b *Batch) readWithWords(ctx context.Context, t runtime.Trial, op *spec.Operation) Result {
	words := postedWords(op)
	if words == "" {
		return Read(ctx, b.Home, t)
	}
	asking := t
	asking.Inputs = map[string]any{words: webpage.Unfindable}
	nothing := Read(ctx, b.Home, asking) // first, since the site may remember the last search
	Trace(b.Person, op, nothing, "tried with a word that it cannot find, as it is "+op.Name)
	if verdict := nothing.Verdict(); verdict == Blocked || verdict == Unreachable {
		return nothing
	}
	all := Read(ctx, b.Home, t)
	if all.Records != nil && *all.Records > 0 && jsontree.Text(all.Data) == jsontree.Text(nothing.Data) {
		all.Err = types.Errorf(types.ResponseMismatch, "the site ignores the words that it sends").
			Fix("record a search in a browser")
		all.Status, all.Detail = all.Err.Code, all.Err.Message
	}
	return all
}

// postedWords returns the input of a drafted search that takes words in a form, or "".
func postedWords(op *spec.Operation) string {
	if op.Evidence == "" || op.Body == nil || !strings.HasPrefix(op.Name, "search") {
		return ""
	}
	i := slices.IndexFunc(op.Body.Form, func(in spec.Input) bool {
		return in.Const == nil && jsontree.Text(in.Default) == "" && in.Allowed() == nil && route.IsSearchKey(in.Name)
	})
	if i < 0 {
		return ""
	}
	return op.Body.Form[i].Name
}
