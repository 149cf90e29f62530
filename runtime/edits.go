package runtime

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/itda-go/itda/runtime/internal/textedit"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxEdits = 100

// An Edit replaces one passage of the present text of an input.
type Edit struct {
	Input string `json:"input"`
	Old   string `json:"old"` // must occur exactly once
	New   string `json:"new"`
}

var editSchema = sync.OnceValue(func() jsontree.Value {
	schema, _ := jsontree.Parse([]byte(`{"type": "object", "required": ["input", "old", "new"],
		"properties": {"input": {"type": "string"}, "old": {"type": "string"}, "new": {"type": "string"}}}`))
	return schema
})

func editsOption() option {
	return option{
		input: spec.Input{
			Name: "edits", Type: spec.JSON, List: true, Schema: editSchema(),
			Desc: "Change passages of a text without sending it whole: [{input, old, new}]; each old must occur once",
		},
		appliesTo: func(op *spec.Operation, _ bool) bool { return takesEdits(op) },
		isFor:     "a change with form or current that sets a text",
		isSet:     func(r *Request) bool { return len(r.Edits) > 0 },
		set:       setEdits,
	}
}

func takesEdits(op *spec.Operation) bool {
	if op.Current == nil {
		return op.LooksFirst() // only the page knows what its form has
	}
	return slices.ContainsFunc(op.Current.Values, func(value spec.Pair) bool {
		_, in := op.Input(value.Name)
		return isFreeText(op.Current, in)
	})
}

func setEdits(r *Request, list jsontree.Value) error {
	items, _ := list.(jsontree.Array)
	for i, item := range items {
		object, _ := item.(jsontree.Object)
		var edit Edit
		fields := map[string]*string{"input": &edit.Input, "old": &edit.Old, "new": &edit.New}
		for _, m := range object {
			if value, isText := m.Value.(jsontree.String); isText && fields[m.Key] != nil {
				*fields[m.Key] = string(value)
				delete(fields, m.Key)
			}
		}
		if len(fields) > 0 || len(object) != 3 {
			return types.Errorf(types.BadRequest, "edit %d must be an object with three texts: input, old and new", i+1).
				Fix(`write edits like [{"input": "text", "old": "teh", "new": "the"}]`)
		}
		r.Edits = append(slices.Clip(r.Edits), edit)
	}
	return nil
}

func (c *call) isEdited(input string) bool {
	return slices.ContainsFunc(c.req.Edits, func(e Edit) bool { return e.Input == input })
}

// checkEdits refuses edits that no text could take.
func checkEdits(edits []Edit) error {
	if len(edits) > maxEdits {
		return types.Errorf(types.BadRequest, "a call takes at most %d edits", maxEdits).Fix("make it in several calls")
	}
	for i, edit := range edits {
		if !utf8.ValidString(edit.Old) || !utf8.ValidString(edit.New) {
			return types.Errorf(types.BadRequest, "edit %d is not UTF-8 text", i+1).Fix("correct it and call again")
		}
		if strings.Contains(edit.Old, text.CutMark) || strings.Contains(edit.New, text.CutMark) {
			return types.Errorf(types.BadRequest, "edit %d holds %s, which marks where itda cut a text", i+1, text.CutMark).
				Fix("use a passage from one side of the mark")
		}
	}
	return nil
}

// applyEdits returns what the caller wants of s: what it gave, and the edited texts.
func applyEdits(s *snapshot, edits []Edit, hide func(string) string) (wanted, error) {
	want := wanted{sent: s.given, shown: s.given}
	texts := map[string]*textedit.Text{}
	for i, edit := range edits {
		if texts[edit.Input] == nil {
			present, err := s.editable(edit.Input)
			if err != nil {
				return want, err
			}
			texts[edit.Input], err = textedit.New(jsontree.Text(present.value), jsontree.Text(present.shown), hide)
			if err != nil {
				return want, editFailed(i, edit, err)
			}
		}
		edited := texts[edit.Input]
		if err := edited.Replace(edit.Old, edit.New); err != nil {
			return want, editFailed(i, edit, err)
		}
		want.sent = want.sent.With(edit.Input, jsontree.String(edited.Whole()))
		want.shown = want.shown.With(edit.Input, jsontree.String(edited.Shown()))
	}
	return want, nil
}

// editable returns the present value of an input that edits can apply to.
func (s *snapshot) editable(input string) (*presentValue, error) {
	name := text.Line(input, 80)
	if _, isGiven := s.given.Get(input); isGiven {
		return nil, types.Errorf(types.BadRequest, "%s is given both whole and by edits", name).
			Fix("leave out one of the two")
	}
	if s.missing {
		return nil, types.Errorf(types.NotFound, "the site has no such record, so there is no text to edit").
			Fix("check the inputs; to create it, give %s whole", name)
	}
	if present := s.value(input); present != nil && present.isText {
		return present, nil
	}
	var texts []string
	for _, present := range s.values {
		if present.isText {
			texts = append(texts, present.input)
		}
	}
	err := types.Errorf(types.BadRequest, "%q is not a text that edits can change%s", name, text.DidYouMean(input, texts))
	if texts == nil {
		return nil, err.Fix("give the new value as an input")
	}
	return nil, err.Fix("set input to one of %s", text.Line(strings.Join(texts, ", "), 400))
}

func editFailed(i int, edit Edit, cause error) error {
	if errors.Is(cause, textedit.ErrHidden) {
		return types.Errorf(types.BadRequest, "edit %d of %s %w", i+1, edit.Input, cause).
			Fix("edit the words on one side of it at a time, and leave its label as it is")
	}
	err := types.Errorf(types.BadRequest, "the old of edit %d %w of %s", i+1, cause, edit.Input)
	if errors.Is(cause, textedit.ErrAmbiguous) {
		return err.Fix("add some of the words around it to old and to new")
	}
	return err.Fix("read the text again, and copy the passage exactly")
}
