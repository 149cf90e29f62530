package runtime

import (
	"context"
	"strconv"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const handleLength = 24

// read runs the items in order, from where the caller's handle points.
func (b *batch) read(ctx context.Context) (*Result, error) {
	number, err := b.firstToRead()
	if err != nil {
		return nil, b.call.refuse(ctx, err)
	}
	unspent := b.call.req.Approval // for the first opening that needs one
	for ; number <= len(b.items) && b.hasRoom(); number++ {
		c := b.newRun(number)
		c.req.Approval = unspent
		result, err := b.run(ctx, number, c)
		if err != nil {
			return nil, b.failedRead(number, err)
		}
		if c.hasSentChange() {
			unspent = ""
		}
		b.report.add(number, result)
	}
	result := b.result(b.report.items)
	if remaining := len(b.items) - number + 1; remaining > 0 {
		result.Meta.Remaining, result.Meta.Next = remaining, b.handle(number)
	}
	return result, nil
}

// handle leads to the item with this number. Nothing is stored for it.
func (b *batch) handle(number int) string {
	return b.call.DB.Digest(b.digest(), b.call.account(), strconv.Itoa(number))[:handleLength]
}

func (b *batch) firstToRead() (int, error) {
	if b.call.req.Next == "" {
		return 1, nil
	}
	for number := 2; number <= len(b.items); number++ {
		if b.handle(number) == b.call.req.Next {
			return number, nil
		}
	}
	return 0, types.Errorf(types.PaginationInvalid, "that handle does not go on with this each").
		Fix("give the same each as the call that returned it; an item's own next goes with its inputs, and no each")
}

func (b *batch) failedRead(number int, err error) error {
	e := b.inItem(number, err)
	items := append(b.report.items, Item{Number: number, Status: e.Code})
	for later := number + 1; later <= len(b.items); later++ {
		items = append(items, Item{Number: later, Status: Void})
	}
	e.Data = jsontree.Encode(listOf(items))
	return e
}
