package spec

import (
	"iter"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
)

// StepPrefix starts a placeholder that a preflight step fills: {{step.form.csrf}}.
const StepPrefix = "step."

// pieces splits s into literal text and, flagged true, the names between open
// and end. Braces around anything but a name are text, as in GraphQL.
func pieces(s, open, end string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for from := 0; ; {
			i := strings.Index(s[from:], end)
			if i < 0 {
				break
			}
			i += from
			start := strings.LastIndex(s[from:i], open)
			if start < 0 {
				from = i + 1
				continue
			}
			start += from
			name := strings.TrimSpace(s[start+len(open) : i])
			if from = i + 1; name == "" || strings.ContainsAny(name, "{}/ \"\n") {
				continue
			}
			if start > 0 && !yield(s[:start], false) || !yield(name, true) {
				return
			}
			s, from = s[i+len(end):], 0
		}
		if s != "" {
			yield(s, false)
		}
	}
}

// pathPieces is [pieces] for a path, which has both {x} and {{x}}.
func pathPieces(path string) iter.Seq2[string, bool] {
	return pieces(singleBraces.Replace(path), "{", "}")
}

var singleBraces = strings.NewReplacer("{{", "{", "}}", "}")

func names(all iter.Seq2[string, bool]) []string {
	var found []string
	for piece, isName := range all {
		if isName {
			name, _ := cutAddend(piece)
			found = append(found, name)
		}
	}
	return found
}

// cutAddend takes apart a placeholder such as offset+24. Any other has an addend of 0.
func cutAddend(placeholder string) (name string, addend int64) {
	name, digits, _ := strings.Cut(placeholder, "+")
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return placeholder, 0
	}
	return name, int64(n)
}

// Placeholders returns the names of the {{placeholders}} in s.
func Placeholders(s string) []string { return names(pieces(s, "{{", "}}")) }

// PathPlaceholders returns the names of the {x} and {{x}} in a path.
func PathPlaceholders(path string) []string { return names(pathPieces(path)) }

// PathLiterals returns path with a slash in place of each placeholder.
func PathLiterals(path string) string {
	var b strings.Builder
	for piece, isName := range pathPieces(path) {
		if isName {
			piece = "/"
		}
		b.WriteString(piece)
	}
	return b.String()
}

// UsesStep reports whether s holds a value from a preflight step.
func UsesStep(s string) bool {
	for piece, isName := range pieces(s, "{{", "}}") {
		if isName && strings.HasPrefix(piece, StepPrefix) {
			return true
		}
	}
	return false
}

// expand fills the placeholders in a template. A string that is one placeholder
// takes that value's type. It is absent if the value is, and so is a list or an
// object that loses all it held.
func expand(template jsontree.Value, lookup func(name string) (jsontree.Value, bool)) (v jsontree.Value, present bool) {
	switch t := template.(type) {
	case jsontree.String:
		var b strings.Builder
		count, whole := 0, false
		for piece, isName := range pieces(string(t), "{{", "}}") {
			if count, whole = count+1, isName; isName {
				v, present = lookup(piece)
				piece = jsontree.Text(v)
			}
			b.WriteString(piece)
		}
		if count == 1 && whole {
			return v, present
		}
		return jsontree.String(b.String()), true
	case jsontree.Array:
		filled := jsontree.Array{}
		for _, item := range t {
			if v, present := expand(item, lookup); present {
				filled = append(filled, v)
			}
		}
		return filled, len(filled) > 0 || len(t) == 0
	case jsontree.Object:
		filled := jsontree.Object{}
		for _, m := range t {
			if v, present := expand(m.Value, lookup); present {
				filled = append(filled, jsontree.Member{Key: m.Key, Value: v})
			}
		}
		return filled, len(filled) > 0 || len(t) == 0
	}
	return template, true
}
