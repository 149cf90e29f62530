package approval

import (
	"strings"
	"unicode/utf8"
)

const (
	// shortValue is the most characters that a value has if it is shown whole
	// beside the one that it replaces.
	shortValue = 60
	// A text shrinks much if it loses this many characters, and this share of them.
	muchLoss      = 200
	muchLossShare = 0.25
)

// A Difference is what a change would do to a record, as the site had it when
// the change was asked for. Secrets in the site's values are hidden.
type Difference struct {
	Record  string   `json:"record,omitempty"`  // its name
	Keys    []string `json:"keys,omitempty"`    // the inputs that say which record it is
	Creates bool     `json:"creates,omitempty"` // the site has no such record yet
	Deletes bool     `json:"deletes,omitempty"`
	Button  string   `json:"button,omitempty"` // the label of the form's button
	// SavesNext says that the button shows a preview, from which the form is then saved.
	SavesNext bool `json:"saves_next,omitempty"`
	// Confirms is a question to which the change says yes, if the site asks it.
	Confirms string  `json:"confirms,omitempty"`
	Fields   []Field `json:"fields"`
	// Unread names the form's fields that go empty, though its scripts would fill them in.
	Unread []string `json:"unread,omitempty"`
}

// A Field is one value that a change sets. Choices and ids go by their names.
type Field struct {
	Label string `json:"label"`
	// Replaces is false for a value that has no present one, such as a comment.
	Replaces bool   `json:"replaces,omitempty"`
	Old      string `json:"old,omitempty"`
	New      string `json:"new,omitempty"`
	// Text stands in place of Old and New if they are long.
	Text *TextDiff `json:"text,omitempty"`
}

// Replacing returns the field in which after takes the place of before.
func Replacing(label, before, after string) Field {
	before, after = withLF(before), withLF(after)
	if isShort(before) && isShort(after) {
		return Field{Label: label, Replaces: true, Old: before, New: after}
	}
	return Field{Label: label, Replaces: true, Text: diffTexts(before, after)}
}

// withLF spares a person a difference in every line, where only their ends differ.
func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func isShort(s string) bool {
	return utf8.RuneCountInString(s) <= shortValue && !strings.Contains(s, "\n")
}

// IsSame reports whether f is set to what it already holds.
func (f Field) IsSame() bool {
	if f.Text != nil {
		return len(f.Text.Passages) == 0
	}
	return f.Replaces && f.Old == f.New
}

// ShrinksMuch reports whether f loses so much text that it may be by mistake.
func (f Field) ShrinksMuch() bool {
	if f.Text == nil {
		return false
	}
	loss := f.Text.OldSize - f.Text.NewSize
	return loss >= muchLoss && float64(loss) >= muchLossShare*float64(f.Text.OldSize)
}
