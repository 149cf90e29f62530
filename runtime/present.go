package runtime

import (
	"cmp"
	"context"
	"slices"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const defaultHTMLLimit = 100

// present is the one way out for a site's data: it redacts, picks fields, filters,
// and then saves or cuts. list points to the records, and rest says what follows them.
func (c *call) present(ctx context.Context, data jsontree.Value, list string, rest paging.Rest) (*Result, error) {
	data, err := c.narrow(ctx, c.redactor.JSON(data))
	if err != nil {
		return nil, err
	}
	rest.HTTPStatus, rest.Fields, rest.Filter = c.record.HTTPStatus, c.req.Fields, c.filterDigest()
	rest.Incomplete = cmp.Or(rest.Incomplete, c.unseen(rest.Page))
	pieces := []jsontree.Value{data}
	if !c.savesData() {
		pieces = paging.Cut(data, list, c.pieceSize())
	}
	return c.deliver(ctx, pieces, rest)
}

// narrow returns what the caller wants of redacted data.
func (c *call) narrow(ctx context.Context, data jsontree.Value) (jsontree.Value, error) {
	if !c.req.filters() { // a filter must see whole texts
		return c.pick(limitLengths(c.spec.Model(c.op.Model), data))
	}
	data, err := c.pick(data)
	if err != nil {
		return nil, err
	}
	c.kept, err = c.filter(ctx, data)
	if err != nil && c.hasSentChange() {
		return data, nil
	}
	return c.kept, err
}

func (c *call) pick(data jsontree.Value) (jsontree.Value, error) {
	picked, err := extract.Pick(data, c.req.Fields)
	if err != nil && c.hasSentChange() {
		return data, nil
	}
	return picked, err
}

// hasSentChange reports whether a change has left. From then on, a slip in
// showing its answer must not hide that it landed.
func (c *call) hasSentChange() bool { return c.record.Settles != 0 }

func (c *call) pieceSize() paging.Size {
	size := paging.Size{Bytes: c.req.MaxBytes}
	wantsAll := c.req.Pages > 1 || c.req.filters()
	if r := c.op.Response; r != nil && r.HTML != nil && r.HTML.Items != "" && !wantsAll {
		size.Records = cmp.Or(r.HTML.Limit, defaultHTMLLimit)
	}
	return size
}

// resume goes on with an answer that was cut. Nothing is sent.
func (c *call) resume(ctx context.Context) (*Result, error) {
	rest := c.rest
	if len(rest.Fields) > 0 && len(c.req.Fields) > 0 && !slices.Equal(rest.Fields, c.req.Fields) {
		return nil, types.Errorf(types.PaginationInvalid, "that page handle goes on with an answer that has other fields").
			Fix("give the same fields as the call that returned it, or start again without next")
	}
	if c.req.filters() && c.filterDigest() != rest.Filter {
		return nil, types.Errorf(types.PaginationInvalid, "that page handle goes on with an answer that had no such jq or find").
			Fix("start again without next, so that they see the whole answer")
	}
	c.record.Effect, c.record.HTTPStatus = types.Read, rest.HTTPStatus
	if err := c.signIn(ctx); err != nil { // signing out ends the account's answers too
		return nil, err
	}
	var pieces []jsontree.Value
	// If this caller takes less at a time than the first did, all that is left is stored anew.
	for len(pieces) == 0 || len(pieces) > 1 && rest.Pieces.Len() > 0 {
		piece, left, err := c.handles.Take(ctx, rest.Pieces)
		if err == nil && len(rest.Fields) == 0 {
			piece, err = c.pick(piece)
		}
		if err != nil {
			return nil, err
		}
		rest.Pieces = left
		pieces = append(pieces, paging.Cut(piece, "", paging.Size{Bytes: c.req.MaxBytes})...)
	}
	return c.deliver(ctx, pieces, rest)
}

// deliver returns the first of pieces, with a handle for the others and for rest.
func (c *call) deliver(ctx context.Context, pieces []jsontree.Value, rest paging.Rest) (*Result, error) {
	result := &Result{Data: pieces[0], Meta: Meta{Total: rest.Total, Incomplete: rest.Incomplete}}
	result.Meta.Redacted = c.redacted(result.Data)
	isCut := len(pieces) > 1 || rest.Pieces.Len() > 0
	result.Truncated = isCut && c.req.MaxBytes > 0
	if c.stage != types.StageCall {
		return result, nil
	}
	var err error
	if isCut || rest.Page != nil {
		result.Meta.Next, err = c.handles.Issue(ctx, c.binding(), rest, pieces[1:]...)
	}
	if err != nil {
		result.Meta.Next, result.Meta.Incomplete = "", "the rest of the answer could not be stored"
	} else if c.savesData() {
		err = c.saveData(result)
	}
	if err != nil && !c.hasSentChange() {
		return nil, err
	}
	return result, nil
}
