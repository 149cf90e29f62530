package form

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
)

// assignIDs names each form after what it is, and only as a last resort after
// where it stands, so that a new row in a list does not hand its ID to another.
func assignIDs(forms []*Form) {
	ids := uniqueNames(forms,
		func(f *Form) string { return plainName(page.Attr(f.Node, "id")) },
		func(f *Form) string { return plainName(page.Attr(f.Node, "name")) },
		func(f *Form) string { return digest(f.layout()) },
		func(f *Form) string { return digest(f.layout() + f.subject()) },
	)
	copies := map[string]int{}
	for i, f := range forms {
		if ids[i] == "" {
			shared := digest(f.layout() + f.subject())
			copies[shared]++
			ids[i] = fmt.Sprintf("%s-%d", shared, copies[shared])
		}
		f.ID = ids[i]
	}
}

// uniqueNames gives each item the first of its possible names that no other item
// shares, or "" if it has none.
func uniqueNames[T any](items []T, namers ...func(T) string) []string {
	names := make([]string, len(items))
	taken := map[string]bool{"": true}
	for _, nameOf := range namers {
		if !slices.Contains(names, "") {
			break
		}
		proposed := make([]string, len(items))
		count := map[string]int{}
		for i, item := range items {
			proposed[i] = nameOf(item)
			count[proposed[i]]++
		}
		for i, name := range proposed {
			if names[i] == "" && count[name] == 1 && !taken[name] {
				names[i], taken[name] = name, true
			}
		}
	}
	return names
}

// plainName returns s if it is a short ASCII name that is not made up afresh for
// each showing of the page, and otherwise "".
func plainName(s string) string {
	const maxName = 60
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}
	if len(s) > maxName || strings.ContainsFunc(s, isOdd) || redact.LooksSecret(s) {
		return ""
	}
	return s
}

// layout is where f goes and what it asks for.
func (f *Form) layout() string {
	path, _, _ := strings.Cut(page.Attr(f.Node, "action"), "?")
	path, _, _ = strings.Cut(path, ";") // a session's id
	parts := []string{page.Attr(f.Node, "method"), path}
	for _, field := range f.Fields {
		if !field.Hidden {
			parts = append(parts, field.Name)
		}
	}
	for _, b := range f.Buttons {
		parts = append(parts, b.Name, b.Label)
	}
	return strings.Join(parts, "\n")
}

// subject is what tells the copies of a form in a list apart: the record that each is about.
func (f *Form) subject() string {
	var parts []string
	if action := f.page.Resolve(page.Attr(f.Node, "action")); action != nil {
		for pair := range strings.SplitSeq(action.RawQuery, "&") {
			if name, value, _ := strings.Cut(pair, "="); !isToken(name, value) {
				parts = append(parts, pair)
			}
		}
	}
	for _, field := range f.Fields {
		if field.Hidden && !field.IsToken() {
			parts = append(parts, field.Values...)
		}
	}
	for _, b := range f.Buttons {
		parts = append(parts, b.Value)
	}
	return strings.Join(parts, "\n")
}

// isCopyOf reports whether f would send what other does, but for their tokens.
func (f *Form) isCopyOf(other *Form) bool {
	same := func(a, b *Field) bool { return a.Name == b.Name && (a.IsToken() || slices.Equal(a.Values, b.Values)) }
	return slices.EqualFunc(f.Fields, other.Fields, same) && f.layout() == other.layout() && f.subject() == other.subject()
}

func digest(s string) string {
	h := fnv.New32a()
	h.Write([]byte(s))
	return fmt.Sprintf("form-%08x", h.Sum32())
}
