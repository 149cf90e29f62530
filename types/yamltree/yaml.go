package yamltree

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/itda-go/itda/types"
)

const maxMarks = 750_000 // each makes at most two values, of 160 bytes in the parser

func parseYAML(source string) (root *Node, err error) {
	if countMarks(source) > maxMarks {
		return nil, types.Errorf(types.DataInvalid, "the file has too many values to read as YAML").Fix("write it as JSON, or split it")
	}
	hidden := strings.Map(hide, source)
	if before, after, ok := strings.Cut(hidden, "%YAML 1.2"); ok && (before == "" || strings.HasSuffix(before, "\n")) {
		hidden = before + "%YAML 1.1" + after // the parser knows no other, and types are not left to it
	}
	loader, err := yaml.NewLoader(strings.NewReader(hidden), yaml.WithPlugin(depthLimit{}))
	b := builder{source: source, hidden: len(hidden) != len(source), anchors: map[*yaml.Node]anchor{}}
	for root = (&Node{Line: 1}); err == nil; {
		var doc yaml.Node
		switch err = loader.Load(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil && strings.Contains(err.Error(), "Unicode character escape") && joinSurrogates(source) != source:
			return parseYAML(joinSurrogates(source))
		case err != nil:
			return nil, explain(err, source)
		case doc.Content[0].ShortTag() == "!!null":
		case root.Kind != Null:
			return nil, syntaxError(doc.Content[0].Line, "a second document starts here").Fix("keep one document in the file")
		default:
			root, err = b.node(doc.Content[0], 0)
		}
	}
	return nil, err
}

// countMarks counts the characters that may start a value or a comment, since
// the parser builds its whole tree before anything else can be counted.
func countMarks(source string) (marks int) {
	for i := range len(source) {
		switch source[i] {
		case '[', '{', ',', ':', '?':
			marks++
		case '-', '#':
			if i == 0 || source[i-1] <= ' ' {
				marks++
			}
		}
	}
	return marks
}

// privatePlane is where the characters wait that the parser would refuse, or
// take for line ends that no editor counts. Real API descriptions hold them.
const privatePlane = 0x100000

func hide(r rune) rune {
	if 0 < r && r < ' ' && r != '\t' && r != '\n' || 0x7f <= r && r <= 0x9f || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff {
		return r + privatePlane
	}
	return r
}

func reveal(r rune) rune {
	if hide(r-privatePlane) == r {
		return r - privatePlane
	}
	return r
}

// joinSurrogates spells out each pair of escapes such as \ud83d\ude00, which
// generators carry over from JSON and the parser refuses.
func joinSurrogates(source string) string {
	return regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`).ReplaceAllStringFunc(source, func(escape string) string {
		if escape != `\\` {
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // the pattern has vetted it
		}
		return escape
	})
}

// depthLimit stops the parser early. The builder has the last word, on aliases too.
type depthLimit struct{}

func (depthLimit) CheckAlias(_, _ int) error { return nil }

func (depthLimit) CheckDepth(depth int, _ *yaml.DepthContext) error {
	if depth > maxDepth {
		return errTooDeep
	}
	return nil
}

// explain turns the parser's error into one that names a line and a likely cause.
func explain(err error, source string) error {
	e, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		return syntaxError(1, "%v", err)
	case e.Message == errTooDeep.Error():
		return tooDeep(e.Mark.Line)
	case strings.HasPrefix(e.Message, "unknown anchor"):
		return noAnchor(e.Mark.Line)
	case e.Mark.Line > e.ContextMark.Line && e.ContextMark.Line > 0 && !strings.Contains(e.ContextMsg, "block") && !strings.Contains(e.Message, "tab"):
		return lineError(source, e.ContextMark.Line, e.Message) // where the open quote or bracket is
	}
	return lineError(source, e.Mark.Line, e.Message)
}

func noAnchor(line int) error {
	return syntaxError(line, "no anchor comes before this alias").Fix("define the anchor, or put a value that starts with * in quotes")
}

func lineError(source string, line int, message string) error {
	failure := syntaxError(line, "%s", message)
	if lines := strings.SplitN(source, "\n", line+1); 0 < line && line <= len(lines) {
		switch text := lines[line-1]; {
		case strings.Contains(text, "{{"):
			return failure.Fix(`put quotes around a value that holds a placeholder: "{{name}}"`)
		case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
			return failure.Fix("indent with spaces, not tabs")
		case strings.Count(text, ": ") > 1 || strings.ContainsAny(text, "[{"):
			return failure.Fix("put quotes around a value that holds a colon, a comma or brackets")
		}
	}
	return failure
}
