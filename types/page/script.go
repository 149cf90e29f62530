package page

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/text"
)

// No script is run here. One that does nothing but go to an address is read.

// goesTo matches a statement that leaves the page, and captures the expression
// that says where to.
const goesTo = `(?:(?:window|document|self|top|parent)\.)*` +
	`(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|open)\s*\()\s*` +
	`((?:'[^'\\]*'|"[^"\\]*"|[\w$]+|\s*\+\s*)+)`

var (
	goesToPattern   = text.Pattern(`^\s*(?:return\s+)?` + goesTo + `\s*(?:(?:,[^()]*)?\))?[\s;]*(?:return\s+\w+[\s;]*)?$`)
	callPattern     = text.Pattern(`^\s*(?:return\s+)?([\w$]+)\s*\(([^()]*)\)[\s;]*(?:return\s+\w+[\s;]*)?$`)
	functionPattern = text.Pattern(`\bfunction\s+([\w$]+)\s*\(([\w$,\s]*)\)\s*\{([^{}]*)\}`)
	// opensPattern is a call such as openRecord('/notes/7'), of a function in another file.
	opensPattern = text.Pattern(`^\s*(?:return\s+)?(?i:open|show|view|load|go|nav)\w*\(\s*('/[^'\\\s]+'|"/[^"\\\s]+")\s*\)[\s;]*$`)
	termPattern  = text.Pattern(`'[^']*'|"[^"]*"|[\w$]+`)
)

// targetAttributes are where an element may say what a click on it opens.
var targetAttributes = []string{"href", "data-href", "onclick"}

// Target returns the address that a click on n opens, and the attribute that
// says so, or nil.
func (p *Page) Target(n *html.Node) (target *url.URL, attribute string) {
	for _, name := range targetAttributes {
		value := strings.TrimSpace(Attr(n, name))
		if value == "" || value[0] == '#' {
			continue
		}
		if u := p.Address(name, value); u != nil {
			return u, name
		}
	}
	return nil, ""
}

// Address is [Page.Resolve] for the value of an attribute, which may be a script
// such as location.href='/notes/7', or a call of a function that does only that.
func (p *Page) Address(attribute, value string) *url.URL {
	scheme, script, _ := strings.Cut(strings.TrimSpace(value), ":")
	if !strings.EqualFold(scheme, "javascript") {
		if !strings.HasPrefix(attribute, "on") {
			return p.Resolve(value)
		}
		script = value
	}
	var arguments map[string]string
	if call := callPattern().FindStringSubmatch(script); call != nil {
		if f, declared := p.functions()[call[1]]; declared {
			script, arguments = f.body, f.bind(call[2])
		}
	}
	statement := goesToPattern().FindStringSubmatch(script)
	if statement == nil && arguments == nil {
		statement = opensPattern().FindStringSubmatch(script)
	}
	if statement == nil {
		return p.viewByForm(script, arguments)
	}
	if reference, ok := concatenate(statement[1], arguments); ok {
		return p.Resolve(reference)
	}
	return nil
}

// A function is one that the page's scripts declare, with no block inside it.
type function struct {
	parameters []string
	body       string
}

// maxFunction bounds a function that is read again for each link that calls it.
const maxFunction = 1000

func (p *Page) findFunctions() map[string]function {
	functions := map[string]function{}
	for _, source := range p.Scripts() {
		for _, m := range functionPattern().FindAllStringSubmatch(source, -1) {
			if len(m[0]) <= maxFunction {
				functions[m[1]] = function{parameters: termPattern().FindAllString(m[2], -1), body: m[3]}
			}
		}
	}
	return functions
}

// bind returns the values of f's parameters in a call with these arguments.
func (f function) bind(arguments string) map[string]string {
	values := map[string]string{}
	for i, term := range termPattern().FindAllString(arguments, len(f.parameters)) {
		if value, ok := literal(term); ok {
			values[f.parameters[i]] = value
		}
	}
	return values
}

// concatenate returns the value of a sum of literals and known variables.
func concatenate(expression string, variables map[string]string) (string, bool) {
	var sum strings.Builder
	for _, term := range termPattern().FindAllString(expression, -1) {
		value, known := literal(term)
		if !known {
			value, known = variables[term]
		}
		if !known {
			return "", false
		}
		sum.WriteString(value)
	}
	return sum.String(), true
}

// literal returns the value of a quoted text or a number.
func literal(term string) (string, bool) {
	if term[0] == '\'' || term[0] == '"' {
		return term[1 : len(term)-1], true
	}
	return term, strings.Trim(term, "0123456789") == ""
}

var (
	calledPattern = text.Pattern(`([\w$]+)\s*\(`)
	// actionPattern captures the address in form.action = "/save", and a plus if more follows.
	actionPattern = text.Pattern(`\.action\s*=\s*(?:'([^'\\]*)'|"([^"\\]*)")?\s*(\+?)`)
)

// FormAction returns the address that a handler, or the function that it calls,
// gives to a form. It is "" unless there is just one, and that is written out.
func (p *Page) FormAction(handler string) string {
	source := handler
	if call := calledPattern().FindStringSubmatch(handler); call != nil {
		for _, script := range p.Scripts() {
			_, after, _ := strings.Cut(script, "function "+call[1]+"(")
			body, _, _ := strings.Cut(after, "function ")
			source += "\n" + body
		}
	}
	set := actionPattern().FindAllStringSubmatch(source, 2)
	if len(set) != 1 || set[0][3] != "" {
		return ""
	}
	return set[0][1] + set[0][2]
}
