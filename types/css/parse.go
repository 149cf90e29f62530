package css

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/andybalholm/cascadia"
)

const space = " \t\r\n\f"

// A parser cuts a selector at its combinators and pseudo-classes, and leaves
// the pieces to cascadia.
type parser struct{ parts int }

func parse(s string) (l list, parts int, err error) {
	if len(s) > MaxBytes {
		return nil, 0, fmt.Errorf("it is longer than %d bytes", MaxBytes)
	}
	var p parser
	l, err = p.list(s, ">")
	return l, p.parts, err
}

func (p *parser) count() error {
	if p.parts++; p.parts > MaxParts {
		return fmt.Errorf("it has more than %d parts", MaxParts)
	}
	return nil
}

// list reads selectors that may each start with one of the combinators in leading.
func (p *parser) list(s, leading string) (list, error) {
	var l list
	for {
		end := scan(s, ",")
		c, err := p.chain(strings.Trim(s[:end], space), leading)
		if err != nil {
			return nil, err
		}
		if l = append(l, c); end == len(s) {
			return l, nil
		}
		s = s[end+1:]
	}
}

func (p *parser) chain(s, leading string) (chain, error) {
	var c chain
	for len(c) == 0 || s != "" {
		next := step{combinator: ' '}
		if s != "" && strings.Contains(">+~", s[:1]) {
			if len(c) == 0 && !strings.Contains(leading, s[:1]) {
				return nil, fmt.Errorf("it cannot start with %s", s[:1])
			}
			next.combinator, s = s[0], strings.TrimLeft(s[1:], space)
		}
		end := scan(s, space+">+~")
		if err := p.compound(&next, s[:end]); err != nil {
			return nil, err
		}
		c, s = append(c, next), strings.TrimLeft(s[end:], space)
	}
	return c, nil
}

func (p *parser) compound(into *step, s string) error {
	if s == "" {
		return errors.New("a part of it is empty")
	}
	var plain strings.Builder
	for s != "" {
		end := scan(s, ":")
		if end == 0 {
			end = 1 + scan(s[1:], ":.#[")
			f, err := p.pseudoClass(s[:end])
			if err != nil {
				return err
			}
			if f != nil {
				into.filters, s = append(into.filters, f), s[end:]
				continue
			}
		}
		plain.WriteString(s[:end])
		s = s[end:]
	}
	var err error
	if into.own, err = cascadia.Parse(cmp.Or(plain.String(), "*")); err != nil {
		return err
	}
	return p.count()
}

// pseudoClass returns the filter for a pseudo-class that looks beyond its
// element, and nil for one that cascadia matches quickly.
func (p *parser) pseudoClass(s string) (filter, error) {
	if err := p.count(); err != nil {
		return nil, err
	}
	name, argument, _ := strings.Cut(s[1:], "(")
	switch name = strings.ToLower(name); name {
	case "has", "haschild", "is", "where", "not":
		argument, closed := strings.CutSuffix(argument, ")")
		if !closed {
			return nil, fmt.Errorf(":%s needs a selector in brackets", name)
		}
		return p.nested(name, argument)
	case "scope":
		return func(t tree) set { return t.scope() }, nil
	case "first-child", "first-of-type", "last-child", "last-of-type", "only-child", "only-of-type":
		return position(name, 0, 1), nil
	case "nth-child", "nth-of-type", "nth-last-child", "nth-last-of-type":
		a, b, err := series(argument)
		return position(name, a, b), err
	case "contains":
		sel, err := cascadia.Parse(s)
		if err != nil {
			return nil, err
		}
		return contains(strings.TrimSuffix(strings.TrimPrefix(sel.String(), `:contains("`), `")`)), nil
	case "matches", "matchesown", "lang", "enabled", "disabled":
		return nil, fmt.Errorf(":%s can take too long on a large page; use :contains or an attribute", name)
	}
	if strings.Contains(name, `\`) {
		return nil, errors.New("the name of a pseudo-class holds an escape")
	}
	return nil, nil
}

func (p *parser) nested(name, argument string) (filter, error) {
	switch name {
	case "has":
		l, err := p.list(argument, ">+~")
		return l.has, err
	case "haschild":
		l, err := p.list(argument, "")
		return func(t tree) set { return t.before('>', l.match(t)) }, err
	case "not":
		l, err := p.list(argument, "")
		return func(t tree) set { return l.match(t).inverted() }, err
	}
	l, err := p.list(argument, "")
	return l.match, err
}

// series reads "an+b)" by having cascadia spell it in its one normal form.
func series(argument string) (a, b int, err error) {
	sel, err := cascadia.Parse(":nth-child(" + argument)
	if err != nil {
		return 0, 0, err
	}
	if sel.String() == ":first-child" {
		return 0, 1, nil
	}
	_, err = fmt.Sscanf(sel.String(), ":nth-child(%dn%d)", &a, &b)
	return a, b, err
}

// scan returns the index in s of the first of stops that is outside brackets,
// quotes and escapes, or len(s).
func scan(s, stops string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i += escapeLength(s[i+1:])
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return i
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return len(s)
}

// escapeLength returns how much of s belongs to the backslash before it: one
// character, or up to six hex digits and the space that may end them.
func escapeLength(s string) int {
	digits := min(6, len(s)-len(strings.TrimLeft(s, "0123456789abcdefABCDEF")))
	if digits == 0 || strings.HasPrefix(s[digits:], " ") {
		return digits + 1
	}
	return digits
}
