package extract

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/itda-go/itda/types/jsontree"
)

const jsonParse = "JSON.parse("

var errNotData = errors.New("the value is code, not data")

// assignments yields each global that script sets to an object, a list or a
// JSON.parse call, with the source from that value on.
func assignments(script string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for {
			target, rest, ok := strings.Cut(script, "=")
			if !ok {
				return
			}
			script = strings.TrimLeftFunc(rest, unicode.IsSpace)
			if !strings.HasPrefix(script, "{") && !strings.HasPrefix(script, "[") && !strings.HasPrefix(script, jsonParse) {
				continue
			}
			target = strings.TrimRight(target, " \t\r\n\"']")
			owner := strings.TrimRightFunc(target, func(r rune) bool {
				return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
			})
			name := target[len(owner):]
			global := strings.HasSuffix(strings.TrimRight(owner, ".[\"'"), "window") || strings.HasPrefix(name, "__")
			if global && name != "" && !yield(name, script) {
				return
			}
		}
	}
}

// parseLiteral reads the JSON, or the JavaScript that is only data, at the start
// of source. Nothing is run.
func parseLiteral(source string) (jsontree.Value, error) {
	argument, quoted := strings.CutPrefix(source, jsonParse)
	v, _, err := jsontree.ParsePrefix([]byte(argument))
	if err != nil && !jsontree.IsTooLarge(err) {
		var translated []byte
		if translated, err = literalToJSON(argument); err == nil {
			v, err = jsontree.Parse(translated)
		}
	}
	if err == nil && quoted {
		return jsontree.Parse([]byte(jsontree.Text(v)))
	}
	return v, err
}

// literalToJSON rewrites what JavaScript allows beyond JSON: bare keys, other
// quotes, comments, trailing commas, undefined, !0 and !1.
func literalToJSON(source string) ([]byte, error) {
	var out []byte
	var previous js.TokenType
	start, depth := 0, 0 // start is where the previous token begins in out
	lexer := js.NewLexer(parse.NewInputString(source))
	for len(out) == 0 || depth > 0 {
		kind, raw := lexer.Next()
		token := string(raw)
		switch {
		case kind == js.ErrorToken, kind == js.OpenParenToken, kind == js.SemicolonToken:
			return nil, errNotData
		case kind == js.WhitespaceToken, kind == js.LineTerminatorToken, kind == js.CommentToken, kind == js.CommentLineTerminatorToken:
			continue
		case kind == js.StringToken, kind == js.TemplateToken:
			token = requote(token[1 : len(token)-1])
		case kind == js.OpenBraceToken, kind == js.OpenBracketToken:
			depth++
		case kind == js.CloseBraceToken, kind == js.CloseBracketToken:
			if depth--; previous == js.CommaToken {
				out = out[:start]
			}
		case kind == js.ColonToken && previous != js.StringToken:
			out = append(out[:start], requote(string(out[start:]))...)
		case token == "undefined", token == "NaN":
			token = "null"
		case previous == js.NotToken && (token == "0" || token == "1"):
			out, token = out[:start], strconv.FormatBool(token == "0")
		case js.IsNumeric(kind) && token[0] == '.':
			token = "0" + token
		}
		previous, start, out = kind, len(out), append(out, token...)
	}
	return out, nil
}

// requote turns the inside of a JavaScript string into a JSON string.
func requote(s string) string {
	out := []byte{'"'}
	for i := 0; i < len(s); i++ {
		c := s[i]
		escaped := c == '\\' && i+1 < len(s)
		if escaped {
			i++
			c = s[i]
		}
		switch {
		case escaped && c == 'x':
			out = append(out, `\u00`...)
		case c == '"', c == '\\', escaped && strings.IndexByte("bfnrtu", c) >= 0:
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
