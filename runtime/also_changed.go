package runtime

import (
	"context"
	"net/http"
	"slices"

	"github.com/itda-go/itda/runtime/internal/cleared"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// A SideChange is a value that a change did not set, and that the record no longer
// has after it. Some sites clear what a PATCH leaves out.
type SideChange struct {
	Input string `json:"input"` // the one that would set it back
	Was   string `json:"was"`
	Now   string `json:"now"`
	// Remedy says, in words, how to put the value back.
	Remedy string `json:"remedy"`
}

// maxSideValue is in characters. It is generous, since Was may be the last copy.
const maxSideValue = 2000

// sideChanges compares the record with what it was before the change. It reads the
// record again only if the change's answer gives cause, and goes by that read,
// since an answer may write a value in another way.
func (c *call) sideChanges(ctx context.Context, before *snapshot) []SideChange {
	if c.op.Current == nil || c.op.Method == http.MethodDelete {
		return nil
	}
	kept := c.valuesToKeep(before)
	if !c.answerDiffers(kept) {
		return nil
	}
	again := *c // looking resets what the log is told
	after, err := again.look(ctx)
	if err != nil || after.missing {
		return c.compareKept(kept, func(v presentValue) jsontree.Value {
			return valueAt(c.redactor.JSON(c.replaced.answer), c.pointerOf(v.input))
		})
	}
	return c.compareKept(kept, func(v presentValue) jsontree.Value { return after.value(v.input).shown })
}

func (c *call) pointerOf(input string) string {
	pointer, _ := c.op.Current.Pointer(input)
	return pointer
}

// A site sets a value so named at each change.
var isStampName = text.Set(`updated updatedat updatedon modified modifiedat modifiedon lastmodified lastupdated`)

// valuesToKeep returns the values of s that the change was not to touch. One that
// is empty has nothing to lose.
func (c *call) valuesToKeep(s *snapshot) []presentValue {
	return slices.DeleteFunc(slices.Clone(s.values), func(v presentValue) bool {
		isSet := c.setsValueOf(c.edited, v.input)
		isUnmapped := c.pointerOf(v.input) == "" // the change has carried it
		isStamp := isStampName(text.Fold(v.input))
		return isSet || isUnmapped || isStamp || v.input == c.op.Current.VersionInput() || spellValue(v.value) == ""
	})
}

// answerDiffers reports whether the change's answer has another value for one of
// kept. One that it lacks counts only if the answer is otherwise the record.
func (c *call) answerDiffers(kept []presentValue) bool {
	lacking := 0
	for _, v := range kept {
		pointer := c.pointerOf(v.input)
		now := valueAt(c.replaced.answer, pointer)
		if _, isThere := jsontree.Find(c.replaced.answer, pointer); !isThere && spellValue(now) == "" {
			lacking++
		} else if spellValue(now) != spellValue(v.value) {
			return true
		}
	}
	return lacking > 0 && c.answerIsRecord()
}

// answerIsRecord reports whether the change's answer is made as the current read's is.
func (c *call) answerIsRecord() bool {
	read := c.spec.Operation(c.op.Current.Read)
	return read.Model == c.op.Model && slices.ContainsFunc(c.edited, func(set jsontree.Member) bool {
		pointer := c.pointerOf(set.Key)
		return pointer != "" && spellValue(valueAt(c.replaced.answer, pointer)) != ""
	})
}

func (c *call) compareKept(kept []presentValue, shownNow func(presentValue) jsontree.Value) []SideChange {
	var changes []SideChange
	for _, v := range kept {
		was, now := spellValue(v.shown), spellValue(shownNow(v))
		if was != now {
			changes = append(changes, SideChange{
				Input: v.input, Was: cutSideValue(was), Now: cutSideValue(now),
				Remedy: "to put it back, call again with " + v.input + " as it was",
			})
		}
	}
	return changes
}

func cutSideValue(value string) string {
	if runes := []rune(value); len(runes) > maxSideValue {
		return string(runes[:maxSideValue]) + text.CutMark
	}
	return value
}

func (c *call) clearedInput(name string) cleared.Input {
	return cleared.Input{Site: c.spec.Site.Name, Action: c.op.Name, Name: name}
}

// noteCleared makes the action's later calls carry the values that this one lost.
func (c *call) noteCleared(ctx context.Context, changes []SideChange) {
	for _, change := range changes {
		if change.Now == "" {
			_ = c.cleared.Note(ctx, c.clearedInput(change.Input)) // at worst it is reported again
		}
	}
}

// markCleared marks the values of s that the site is known to clear if they are left out.
func (c *call) markCleared(ctx context.Context, s *snapshot) (err error) {
	for i := range s.values {
		v := &s.values[i]
		if spellValue(v.value) == "" || c.setsValueOf(s.given, v.input) {
			continue
		}
		if v.mustCarry, err = c.cleared.Has(ctx, c.clearedInput(v.input)); err != nil {
			return err
		}
	}
	return nil
}

// setsValueOf reports whether set has input, or another that stands for the same value.
func (c *call) setsValueOf(set jsontree.Object, input string) bool {
	return slices.ContainsFunc(set, func(m jsontree.Member) bool { return c.pointerOf(m.Key) == c.pointerOf(input) })
}
