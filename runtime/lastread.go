package runtime

import (
	"context"
	"maps"
	"net/url"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/lastread"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

// readTexts are texts that a caller was given, by where they stand. Nil stands
// for one that the site did not have.
type readTexts map[lastread.Place]*string

// noteRead remembers which version a read gave of each text that a change can
// replace. Most reads give none, and write nothing.
func (c *call) noteRead(ctx context.Context, read *paging.Page) error {
	if c.stage != types.StageCall || read.Answer == nil {
		return nil
	}
	texts := readTexts{}
	for i := range c.spec.Operations {
		switch change := &c.spec.Operations[i]; {
		case !change.LooksAt(c.op):
		case change.Current != nil:
			c.addRecordTexts(texts, change, read)
		default:
			c.addDeclaredFormTexts(texts, change.Form, read)
		}
	}
	if c.req.filters() {
		maps.DeleteFunc(texts, func(_ lastread.Place, text *string) bool { return text != nil && !c.keptWhole(*text) })
	}
	if len(texts) == 0 {
		return nil
	}
	return c.lastRead.Note(ctx, texts)
}

// keptWhole reports whether jq and find have left the caller all of a text.
func (c *call) keptWhole(text string) (found bool) {
	shown := jsontree.String(c.redactor.Text(text))
	jsontree.Walk(c.kept, func(_ string, v jsontree.Value) {
		kept, isText := v.(jsontree.String)
		found = found || isText && kept == shown
	})
	return found
}

func (c *call) addRecordTexts(texts readTexts, change *spec.Operation, read *paging.Page) {
	returned := read.Data
	if len(c.req.Fields) > 0 {
		returned, _ = extract.Pick(read.Data, c.req.Fields) // the read has reported a wrong field
	}
	for _, pair := range change.Current.Values {
		if _, in := change.Input(pair.Name); !isFreeText(change.Current, in) {
			continue
		}
		place := c.placeInRecord(change.Current, read.Values, pair.Value)
		if text := valueAt(returned, pair.Value); text != nil {
			texts[place] = new(jsontree.Text(text))
		} else if valueAt(read.Data, pair.Value) == nil {
			texts[place] = nil
		}
	}
}

func (c *call) addDeclaredFormTexts(texts readTexts, declared *spec.Form, read *paging.Page) {
	page, err := read.Answer.Page()
	if err != nil {
		return
	}
	if found, err := form.Find(page, declared.Selector); err == nil {
		c.addFormTexts(texts, read.Asked, found)
	}
}

// addFormTexts adds the text areas of a form on the page at u.
func (c *call) addFormTexts(texts readTexts, u *url.URL, f *form.Form) {
	for _, field := range f.Fields {
		if field.Type == "textarea" {
			texts[c.placeInForm(u, f, field)] = new(field.Text())
		}
	}
}
