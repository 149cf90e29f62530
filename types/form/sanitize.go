package form

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/page"
)

var (
	numberPattern = pattern(`^-?(\d+|\d*\.\d+)([eE][-+]?\d+)?$`)
	colorPattern  = pattern(`^#[0-9a-fA-F]{6}$`)
	timePattern   = pattern(`^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?$`)
	weekPattern   = pattern(`^\d{4}-W(0[1-9]|[1-4]\d|5[0-3])$`)
)

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// sanitize returns the value that a browser gives an input of this kind whose
// markup says value. It drops one that the kind cannot hold.
func sanitize(n *html.Node, kind, value string) string {
	switch kind {
	case "text", "search", "tel", "password":
		return withoutLineBreaks(value)
	case "url", "email":
		return strings.TrimFunc(withoutLineBreaks(value), isASCIISpace)
	case "range":
		return inRange(n, value)
	case "color":
		if !isValid(kind, value) {
			return "#000000"
		}
		return strings.ToLower(value)
	}
	if !isValid(kind, value) {
		return ""
	}
	return value
}

// AsWritten returns a copy of f with the values that a browser would drop, such as the colour
// "red" or the number "1,5", so that an edit keeps them. One such as 0000-00-00 stands for nothing.
func (f *Form) AsWritten() *Form {
	kept := *f
	kept.Fields = slices.Clone(f.Fields)
	for i, field := range f.Fields {
		written := page.Attr(field.Node, "value")
		isDropped := !isValid(field.Type, written) && strings.ContainsAny(written, "123456789")
		if len(field.controls) == 1 && (isDropped || field.Type == "color" && written != "") {
			kept.Fields[i] = new(*field)
			kept.Fields[i].Values, kept.Fields[i].filled = []string{written}, true
		}
	}
	return &kept
}

func withoutLineBreaks(s string) string { return strings.ReplaceAll(withLF(s), "\n", "") }

// isValid reports whether an input of this kind can hold value.
func isValid(kind, value string) bool {
	switch kind {
	case "number", "range":
		return numberPattern().MatchString(value)
	case "color":
		return colorPattern().MatchString(value)
	case "date":
		return hasLayout(time.DateOnly, value)
	case "month":
		return hasLayout("2006-01", value)
	case "week":
		return weekPattern().MatchString(value)
	case "time":
		return timePattern().MatchString(value)
	case "datetime-local":
		day, clock, _ := strings.Cut(strings.Replace(value, " ", "T", 1), "T")
		return isValid("date", day) && isValid("time", clock)
	}
	return true
}

// exampleOf returns a value that an input of this kind can hold, for messages.
func exampleOf(kind string) string {
	return map[string]string{
		"number": "12.5", "range": "12", "color": "#336699", "date": "2025-01-31", "month": "2025-01",
		"week": "2025-W05", "time": "13:30", "datetime-local": "2025-01-31T13:30",
	}[kind]
}

func hasLayout(layout, value string) bool {
	_, err := time.Parse(layout, value)
	return err == nil
}

// inRange returns where a slider stands: within its ends, and halfway if value is no number.
func inRange(n *html.Node, value string) string {
	low := numberOr(page.Attr(n, "min"), 0)
	high := max(low, numberOr(page.Attr(n, "max"), 100))
	position := min(max(numberOr(value, (low+high)/2), low), high)
	step := numberOr(page.Attr(n, "step"), 1)
	if step > 0 && !strings.EqualFold(page.Attr(n, "step"), "any") {
		start := numberOr(page.Attr(n, "min"), numberOr(value, 0))
		position = start + math.Round((position-start)/step)*step
		if position > high {
			position -= step
		}
	}
	const digits = 15 // fewer than a float64 has, which hides the error of the sums above
	return strconv.FormatFloat(position, 'g', digits, 64)
}

func numberOr(s string, fallback float64) float64 {
	if n, err := strconv.ParseFloat(s, 64); err == nil && isValid("number", s) {
		return n
	}
	return fallback
}
