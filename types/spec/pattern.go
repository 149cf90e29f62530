package spec

import (
	"fmt"
	"regexp"
)

// Pattern compiles a definition's regular expression, which a whole value must match.
func Pattern(expression string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(expression); err != nil { // alone, so that it cannot close the group below
		return nil, err
	}
	return regexp.Compile(`^(?:` + expression + `)$`)
}

func matches(expression, value string) bool {
	pattern, err := Pattern(expression)
	return err == nil && pattern.MatchString(value)
}

func (in *Input) checkPattern(value string) error {
	switch {
	case in.Pattern == "" || matches(in.Pattern, value):
		return nil
	case in.Desc != "":
		return fmt.Errorf("is not in a form that the site reads (%s)", in.Desc)
	}
	return fmt.Errorf("must match %s", in.Pattern)
}

// TakesNames reports whether a caller may give in a name in place of an id. That
// needs a way to tell the two apart: an id is a number, or matches the pattern.
func (in *Input) TakesNames() bool { return in.Names != nil && (in.Type == Int || in.Pattern != "") }

// HeaderOf returns the header that carries secret.
func (a *Auth) HeaderOf(secret string) string {
	for _, other := range a.HeaderFor {
		if matches(other.Value, secret) {
			return other.Name
		}
	}
	return a.Header
}
