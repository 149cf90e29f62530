package runtime

import (
	"context"
	"strings"

	"github.com/itda-go/itda/runtime/internal/jq"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/runtime/internal/passage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

const maxWords = 20

func jqOption() option {
	return filterOption("jq", "jq filter for data", func(r *Request) *string { return &r.JQ })
}

func findOption() option {
	return filterOption("find", "Cut long texts to passages with these words",
		func(r *Request) *string { return &r.Find })
}

func filterOption(name, desc string, field func(*Request) *string) option {
	return option{
		input:     spec.Input{Name: name, Desc: desc},
		appliesTo: func(op *spec.Operation, isRead bool) bool { return isRead && op.Format() != spec.FormatEmpty },
		isFor:     "a read",
		isSet:     func(r *Request) bool { return *field(r) != "" },
		set: func(r *Request, given jsontree.Value) error {
			*field(r) = strings.TrimSpace(jsontree.Text(given))
			return nil
		},
	}
}

// filters reports whether the caller gets only what jq or find leave of the data.
func (r *Request) filters() bool { return r.JQ != "" || r.Find != "" }

// checkReading refuses, before anything is sent, options that no answer could satisfy.
func (r *Request) checkReading() error {
	if r.Find != "" {
		if n := len(passage.Words(r.Find)); n == 0 || n > maxWords {
			return types.Errorf(types.BadRequest, "find takes 1 to %d words", maxWords).
				Fix("give a few words that the passage holds")
		}
	}
	if r.JQ != "" {
		if err := jq.Check(r.JQ); err != nil {
			return err
		}
	}
	return checkPages(r.Pages)
}

// filter applies jq and then find. data must be redacted, or a filter could spell
// out a secret.
func (c *call) filter(ctx context.Context, data jsontree.Value) (_ jsontree.Value, err error) {
	if c.req.JQ != "" {
		if data, err = jq.Run(ctx, c.req.JQ, data); err != nil {
			return nil, err
		}
	}
	if c.req.Find != "" {
		data = passage.Keep(data, passage.Words(c.req.Find))
	}
	return data, nil
}

// filterDigest stands for jq and find in a handle, or is empty without them.
func (c *call) filterDigest() string {
	if !c.req.filters() {
		return ""
	}
	return c.DB.Digest(c.req.JQ, c.req.Find)
}

// unseen says that a filter has not seen the page at next. A count or an empty
// result would otherwise pass for one of the whole list.
func (c *call) unseen(next *paging.Position) string {
	if next == nil || !c.req.filters() {
		return ""
	}
	filter, goes := "jq", "goes on"
	if c.req.JQ == "" {
		filter = "find"
	}
	if next.Guessed && !next.Promised {
		goes = "may go on"
	}
	return "the list " + goes + " past what " + filter + " saw; give more pages, or go on with next"
}
