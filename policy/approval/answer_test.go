package approval_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
)

func FuzzParseNumbers(f *testing.F) {
	batch := &approval.Approval{Size: 9}
	for typed, want := range map[string]string{
		"": "[]", " 2 ": "[2]", "7-9, 2;2": "[2 7 8 9]", "3. 5–6": "[3 5 6]",
		"0": "", "10": "", "5-3": "", "-2": "", "2-": "", "two": "", "1-99999999999999999999": "",
	} {
		f.Add(typed)
		numbers, err := batch.ParseNumbers(typed)
		if want == "" && err == nil || want != "" && (err != nil || fmt.Sprint(numbers) != want) {
			f.Errorf("%q gives %v (%v), want %q", typed, numbers, err, want)
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		numbers, _ := batch.ParseNumbers(typed)
		if slices.ContainsFunc(numbers, func(n int) bool { return n < 1 || n > batch.Size }) {
			t.Errorf("%q gives %v", typed, numbers)
		}
	})
}

// batch returns an approved batch of n changes, and the binding of each.
func (d *desk) batch(n int) (id string, items []approval.Binding) {
	a, err := d.Request(d.t.Context(), binding, approval.Approval{Size: n})
	d.expect(err, types.OK)
	for number := 1; number <= n; number++ {
		b := binding
		b.Inputs = fmt.Sprint("item ", number)
		d.expect(d.AddItem(d.t.Context(), approval.Ref{ID: a.ID, Item: number}, b, approval.Approval{}), types.OK)
		items = append(items, b)
	}
	d.expect(d.grant(a.ID), types.OK)
	return a.ID, items
}

// The store holds this by itself, whoever has the batch's lock.
func TestAnItemIsSpentOnceAndOnlyAfterThoseBeforeIt(t *testing.T) {
	d := newDesk(t)
	id, items := d.batch(3)
	spend := func(number int) error {
		return d.Spend(t.Context(), approval.Ref{ID: id, Item: number}, items[number-1])
	}
	d.expect(spend(2), types.Conflict)
	d.expect(spend(1), types.OK)
	d.expect(spend(1), types.Conflict)
	d.expect(spend(2), types.Conflict) // the first has not ended
	d.expect(d.Settle(t.Context(), approval.Ref{ID: id, Item: 1}, types.OK, types.Landed), types.OK)
	d.expect(spend(1), types.Conflict)

	_, err := d.Decide(t.Context(), id, approval.Answer{Yes: true, LeaveOut: []int{2}})
	d.expect(err, types.OK)
	d.expect(d.grant(id), types.OK) // a later yes puts nothing back
	d.expect(spend(2), types.Conflict)
	d.expect(spend(3), types.OK)
}

func TestAYesIsForTheReviewThatWasShown(t *testing.T) {
	d := newDesk(t)
	first := d.ask(binding).ID
	d.expect(d.grant(first), types.OK)
	d.expect(d.Spend(t.Context(), approval.Ref{ID: first}, binding), types.OK)
	shown := d.ask(binding) // it may have landed
	d.expect(d.Settle(t.Context(), approval.Ref{ID: first}, types.OK, types.Landed), types.OK)
	_, err := d.Decide(t.Context(), shown.ID, approval.Answer{Yes: true, Shown: shown.Fingerprint()})
	d.expect(err, types.Conflict)
	_, err = d.Decide(t.Context(), shown.ID, approval.Answer{Yes: true, Shown: d.ask(binding).Fingerprint()})
	d.expect(err, types.OK)
}
