package runtime

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

// An Item is how one item of [Request.Each] stands.
type Item struct {
	Number int `json:"item"` // counted from 1
	// Status is that of its own call, or else [LeftOut], [Void] or [Remaining].
	Status types.Code `json:"status"`
	// Data is its answer, if this call ran it. That of an edit is kept only if the request has Fields.
	Data jsontree.Value `json:"data,omitempty"`
	Meta ItemMeta       `json:"meta,omitzero"`
}

// ItemMeta is the part of [Meta] that belongs to one item. Its Next goes with that
// item's inputs, in a call without Each.
type ItemMeta struct {
	Next         string              `json:"next,omitempty"`
	Total        *int                `json:"total,omitempty"`
	Incomplete   string              `json:"incomplete,omitempty"`
	OutcomeCheck *types.OutcomeCheck `json:"outcome_check,omitempty"`
	AlsoChanged  []SideChange        `json:"also_changed,omitempty"`
}

// The statuses of an [Item] that has not run.
const (
	LeftOut   = types.Code(approval.LeftOut) // by the person
	Void      = types.Code(approval.Void)    // it never will, since the batch has ended
	Remaining = types.Code("remaining")      // for the next call
)

const (
	// bareItemBytes is enough for an item with only its number and status.
	bareItemBytes = 48
	// leastItemBytes is the least room that an item's data is cut to.
	leastItemBytes = 1000
)

// A report gathers the results of the items that one call has run.
type report struct {
	items   []Item
	whole   Result // what they add up to
	limit   int    // in bytes, for their data; 0 for none
	used    int
	largest int
}

func newReport(maxBytes, items int) report {
	if maxBytes == 0 {
		return report{}
	}
	return report{limit: max(maxBytes-items*bareItemBytes, leastItemBytes)}
}

// room returns the MaxBytes of the next item.
func (r *report) room() int {
	if r.limit == 0 {
		return 0
	}
	return max(r.limit-r.used, leastItemBytes)
}

// hasRoom reports whether the next item is likely to fit uncut.
func (r *report) hasRoom() bool {
	return r.limit == 0 || r.limit-r.used >= max(r.largest, leastItemBytes)
}

func (r *report) add(number int, result *Result) {
	meta := result.Meta
	item := Item{Number: number, Status: types.OK, Data: result.Data, Meta: ItemMeta{
		Next: meta.Next, Total: meta.Total, Incomplete: meta.Incomplete, OutcomeCheck: meta.OutcomeCheck,
		AlsoChanged: meta.AlsoChanged,
	}}
	r.items = append(r.items, item)
	size := len(jsontree.Encode(item.tree()))
	r.used, r.largest = r.used+size, max(r.largest, size)

	r.whole.Account, r.whole.Meta.HTTPStatus = result.Account, meta.HTTPStatus
	r.whole.Meta.DurationMS += meta.DurationMS
	r.whole.Meta.Redacted += meta.Redacted
	r.whole.Truncated = r.whole.Truncated || result.Truncated
}

// over returns items, with those that this call has run in their places.
func (r *report) over(items []Item) []Item {
	for _, ran := range r.items {
		items[slices.IndexFunc(items, func(item Item) bool { return item.Number == ran.Number })] = ran
	}
	return items
}

// result returns the answer of a batch in which nothing has failed.
func (b *batch) result(items []Item) *Result {
	result := b.report.whole
	result.Status, result.Site, result.Action, result.Effect = types.OK, b.call.spec.Site.Name, b.call.op.Name, b.effect
	result.Items, result.Data = items, listOf(items)
	result.Untrusted, result.Note = true, Note
	return &result
}

func (item Item) tree() jsontree.Value {
	tree := jsontree.Object{
		{Key: "item", Value: jsontree.Int(item.Number)},
		{Key: "status", Value: jsontree.String(item.Status)},
	}
	if item.Data != nil {
		tree = tree.With("data", item.Data)
	}
	if !reflect.ValueOf(item.Meta).IsZero() {
		meta, _ := jsontree.From(item.Meta) // texts and numbers always marshal
		tree = tree.With("meta", meta)
	}
	return tree
}

func listOf(items []Item) jsontree.Array {
	list := make(jsontree.Array, len(items))
	for i, item := range items {
		list[i] = item.tree()
	}
	return list
}

// standing returns how each item of a batch of changes stands, by its approval.
func standing(a *approval.Approval) []Item {
	items := make([]Item, len(a.Items))
	for i, stored := range a.Items {
		status := stored.Ended
		switch {
		case status != "":
		case stored.Status.IsOpen(), stored.Status == approval.Used && a.Status.IsOpen():
			status = Remaining // or on its way, in another process
		case stored.Status == approval.Used:
			status = types.OutcomeUnknown
		default:
			status = types.Code(stored.Status)
		}
		items[i] = Item{Number: stored.Number, Status: status}
	}
	return items
}

// whyUnusable returns the error of an approval that is not granted, with what became of any items.
func whyUnusable(a *approval.Approval) error {
	if hasBegun(a) {
		return withItems(a.Err(), a.ID, standing(a))
	}
	return a.Err()
}

// withItems adds to err, which has stopped the batch id, how all its items stand.
func withItems(err error, id string, items []Item) error {
	e := types.AsError(err)
	e.Approval, e.Data = id, jsontree.Encode(listOf(items))
	e.Meta.Remaining = count(items, Remaining)
	landed := count(items, types.OK)
	e.Message += fmt.Sprintf(" (%d of %d are ok)", landed, len(items))
	if landed > 0 {
		e.Sent = nil // it would read as if none had left
	}
	switch {
	case e.Meta.Remaining > 0:
		e.Remedy = "to go on with the rest, call again with that approval"
	case landed+count(items, LeftOut) > 0:
		e.Remedy += "; in a new call, repeat no item that is ok or left_out"
	}
	return e
}

// hasBegun reports whether any item of a has had its turn.
func hasBegun(a *approval.Approval) bool {
	return slices.ContainsFunc(a.Items, func(item approval.Approval) bool {
		return item.Status == approval.Used || item.Ended != ""
	})
}

func count(items []Item, status types.Code) int {
	n := 0
	for _, item := range items {
		if item.Status == status {
			n++
		}
	}
	return n
}
