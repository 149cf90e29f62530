// Package textedit replaces passages of a text whose secrets are hidden.
//
// An edit is matched against the text as it was shown, so whether it succeeds
// says nothing about a secret. Get a [Text] from [New], and [Text.Replace] in it.
package textedit

import (
	"errors"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/redact"
)

// Why a passage cannot be replaced.
var (
	ErrMissing   = errors.New("does not occur in the present text")
	ErrAmbiguous = errors.New("occurs more than once in the present text")
	ErrHidden    = errors.New("would move, alter or uncover a hidden value")
)

// A Text is a text as it is shown, and what each [redact.Private] in it stands for.
type Text struct {
	shown  string
	hidden []string
	hide   func(string) string
}

// New pairs a text with shown, the same with its secrets hidden. hide is asked
// after an edit whether they would still be hidden.
func New(whole, shown string, hide func(string) string) (*Text, error) {
	t := &Text{shown: shown, hide: hide}
	visible := strings.Split(shown, redact.Private)
	rest, ok := strings.CutPrefix(whole, visible[0])
	for i := 1; ok && i < len(visible); i++ {
		var secret string
		secret, rest, ok = cutSecret(rest, visible[i], i == len(visible)-1)
		t.hidden = append(t.hidden, secret)
	}
	if !ok || rest != "" {
		return nil, ErrHidden
	}
	return t, nil
}

// cutSecret parts s into the secret that it starts with, next, and the rest.
func cutSecret(s, next string, isLast bool) (secret, rest string, ok bool) {
	if isLast {
		secret, ok = strings.CutSuffix(s, next)
		return secret, "", ok
	}
	if s == "" {
		return "", "", false
	}
	secret, rest, ok = strings.Cut(s[1:], next) // no secret is empty
	return s[:1] + secret, rest, ok
}

// Shown returns the text with its secrets hidden.
func (t *Text) Shown() string { return t.shown }

// Whole returns the text with its secrets in their places.
func (t *Text) Whole() string {
	var b strings.Builder
	for i, visible := range strings.Split(t.shown, redact.Private) {
		if i > 0 {
			b.WriteString(t.hidden[i-1])
		}
		b.WriteString(visible)
	}
	return b.String()
}

// Replace puts with in the place of old, which must occur exactly once. Both may
// end their lines in either way. A hidden value may stand at their edges, and may
// be removed, but is never moved.
func (t *Text) Replace(old, with string) error {
	old, with = t.withOwnLineEnds(old, with)
	from := strings.Index(t.shown, old)
	switch {
	case from < 0:
		return ErrMissing
	case from != strings.LastIndex(t.shown, old):
		return ErrAmbiguous
	}
	to := from + len(old)
	if t.isWithinMark(from) || t.isWithinMark(to) {
		return ErrHidden
	}
	edited := Text{shown: t.shown[:from] + with + t.shown[to:], hidden: t.hidden, hide: t.hide}
	before, after := strings.Count(t.shown, redact.Private), strings.Count(edited.shown, redact.Private)
	if before > 0 || after > 0 {
		same, sameAtEnd := commonEdges(old, with)
		edited.hidden = t.hiddenOutside(from+same, to-sameAtEnd)
		if len(edited.hidden) != after || edited.uncovers() {
			return ErrHidden
		}
	}
	*t = edited
	return nil
}

func (t *Text) isWithinMark(at int) bool {
	reach := len(redact.Private) - 1
	return strings.Contains(t.shown[max(0, at-reach):min(len(t.shown), at+reach)], redact.Private)
}

// withOwnLineEnds gives an edit the line ends that the text has.
func (t *Text) withOwnLineEnds(old, with string) (string, string) {
	end := "\n"
	if crlf := strings.Count(t.shown, "\r\n"); 2*crlf > strings.Count(t.shown, "\n") {
		end = "\r\n"
	}
	convert := strings.NewReplacer("\r\n", end, "\n", end).Replace
	if !strings.Contains(t.shown, convert(old)) { // the text mixes them
		return old, with
	}
	return convert(old), convert(with)
}

// commonEdges returns how many bytes a and b share at their start, and at their end.
func commonEdges(a, b string) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for end < shorter-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// hiddenOutside returns the hidden values whose marks lie outside shown[from:to].
func (t *Text) hiddenOutside(from, to int) []string {
	ahead := strings.Count(t.shown[:from], redact.Private)
	behind := strings.Count(t.shown[to:], redact.Private)
	return slices.Concat(t.hidden[:ahead], t.hidden[len(t.hidden)-behind:])
}

// uncovers reports whether a later read would show a value that is now hidden,
// as it would once the label before a key is reworded.
func (t *Text) uncovers() bool {
	later := t.hide(t.Whole())
	return slices.ContainsFunc(t.hidden, func(secret string) bool {
		return strings.Count(later, secret) > strings.Count(t.shown, secret)
	})
}
