package prepare

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	maxMentions = 2000 // routes taken from one document
	maxFields   = 30   // names shown for one route or form
)

// A mention is a route as a document writes it. Its address may hold values.
type mention struct {
	method, address string
	doubt           route.Doubt
	fields          []string       // the names that its section defines
	body            []string       // the fields of its section's example of a request
	sample          jsontree.Value // the last JSON sample of its section
	heads           bool           // it stands in a heading
	node            *html.Node
}

func (m *mention) isTemplate() bool {
	_, p, _ := splitAddress(m.address)
	return slices.ContainsFunc(segments(p), route.HasPlaceholder)
}

const (
	methods = `(GET|POST|PUT|PATCH|DELETE|HEAD)`
	target  = "((?:https?://|/)[^\\s\"'`|*\\\\]*)"
	marks   = "[\\s`*|:]*"
	name    = `([a-z_][\w.\[\]-]*)`
)

var (
	methodAlone  = text.Pattern("^`?" + methods + "`?$")
	methodChoice = text.Pattern(`^/ ?` + methods + `\b`) // as in GET/POST
	methodFirst  = text.Pattern(`\b` + methods + `(?: requests? (?:to|on|at))?` + marks + target)
	methodLast   = text.Pattern("^" + marks + target + "[\\s`]*[|(]" + marks + methods + `\b`)
	quotedPath   = text.Pattern("(?:^|[\\s`\"'(])" + target)
	curlMethod   = text.Pattern(`(?:-X|--request)\s*["']?` + methods)
	curlData     = text.Pattern(`\s(?:-d|-F|--data[\w-]*|--form|--json)\s`)
	saysBase     = text.Pattern(`(?i)\bbase[ _-]?(?:url|uri|address|path)|\bapi root|\broot (?:url|endpoint)|\brelative to\b|\bprefixed (?:with|by)\b`)
	saysExample  = text.Pattern(`(?i)\bexample\b[^.]|\be\.g\.|for instance|such as|\btry\b|\bcurl\b|HTTP/[12]|예시|예:`)

	definedName = text.Pattern("^[-*| ]*`?" + name + "`?[\\s|:(*—–-]+(?i:string|int|integer|number|float|bool|boolean|array|object|optional|required)\\b")
	rowName     = text.Pattern("^\\| ?`?" + name + "`? ?\\|")
	namesHeader = text.Pattern(`(?i)^\| ?(?:(?:query )?param(?:eter)?s?|fields?|arguments?) ?\|`)
	namedInText = text.Pattern("(?:`[^`]+`(?:,? (?:and |or )?)?)+ (?:query |path |body )?(?:param|field)|(?:[Pp]aram(?:eter)?s?|[Ff]ields?|[Tt]akes|[Aa]ccepts):? (?:`[^`]+`(?:,? (?:and |or )?)?)+")
	inBackticks = text.Pattern("`" + name + "`")
)

// prose is what a document's words and samples say about an API.
type prose struct {
	mentions []*mention
	bases    []string // what it calls the base address

	section      []*mention // those that the lines now being read are about
	inNameTable  bool
	expectsBody  bool // the words before a sample speak of a request, and not of its answer
	expectedBase bool
}

func readProse(lines []line) *prose {
	p := &prose{}
	for _, l := range lines {
		if l.heading && !aboutRoute().MatchString(l.text) {
			p.section = nil
		}
		if !l.code {
			p.readLine(l)
			p.noteTopic(l.text)
		} else if sample, err := jsontree.Parse([]byte(l.text)); err == nil {
			p.addSample(sample)
		} else {
			for s := range strings.Lines(strings.ReplaceAll(l.text, "\\\n", " ")) {
				p.readLine(line{text: strings.TrimSpace(s), code: true, node: l.node})
			}
			p.addBody(fieldsSentIn(l.text))
		}
	}
	return p
}

// aboutRoute matches the headings that go on about the route before them.
var aboutRoute = text.Pattern(`(?i)param|request|response|example|field|body|quer|return|argument`)

func (p *prose) readLine(l line) {
	if l.text == "" {
		return
	}
	found := first(mentionsIn(l), maxMentions-len(p.mentions))
	if named := saysBase().MatchString(l.text); (named || p.expectedBase) && !methodFirst().MatchString(l.text) {
		base := quotedPath().FindStringSubmatch(l.text)
		if p.expectedBase = named && base == nil; base != nil {
			p.bases = first(appendNew(p.bases, strings.TrimRight(trimAddress(base[1]), "/")), 4)
			return
		}
	} else {
		p.expectedBase = false
	}
	p.mentions = append(p.mentions, found...)
	if len(found) > 0 && (found[0].doubt == route.Declared || p.section == nil) {
		p.section = found[len(found)-1:]
	}
	for _, m := range p.section {
		m.fields = first(appendNew(m.fields, first(p.namesIn(l), maxFields)...), maxFields)
	}
}

// namesIn returns the parameters and fields that l defines.
func (p *prose) namesIn(l line) []string {
	if l.code {
		return nil
	}
	found := definedName().FindAllStringSubmatch(l.text, 1)
	if p.inNameTable && found == nil {
		found = rowName().FindAllStringSubmatch(l.text, 1)
	}
	p.inNameTable = namesHeader().MatchString(l.text) || p.inNameTable && strings.HasPrefix(l.text, "|")
	for _, phrase := range namedInText().FindAllString(l.text, maxFields) {
		found = append(found, inBackticks().FindAllStringSubmatch(phrase, maxFields)...)
	}
	var names []string
	for _, match := range found {
		names = append(names, match[1])
	}
	return slices.DeleteFunc(names, func(name string) bool { return !route.IsFieldName(name) })
}

// mentionsIn finds GET /items, /items (GET), a curl command, and a path that
// stands in code without a method.
func mentionsIn(l line) []*mention {
	if !strings.Contains(l.text, "/") {
		return nil
	}
	var found []*mention
	add := func(method, written string, d route.Doubt) {
		found = append(found, &mention{
			method:  method,
			address: trimAddress(written),
			doubt:   d,
			heads:   l.heading,
			node:    l.node,
		})
	}
	for _, at := range methodFirst().FindAllStringSubmatchIndex(l.text, maxMentions) {
		written, d := l.text[at[4]:at[5]], route.Declared
		if methodChoice().MatchString(l.text[at[4]:]) {
			continue
		}
		if saysExample().MatchString(l.text[max(at[0]-200, 0):at[0]]) || strings.HasPrefix(l.text[at[5]:], " HTTP/") {
			d = route.Sampled
		}
		add(l.text[at[2]:at[3]], written, d)
	}
	if match := methodLast().FindStringSubmatch(l.text); match != nil && found == nil {
		add(match[2], match[1], route.Declared)
	}
	if found != nil {
		return found
	}
	method, isCommand := "GET", strings.Contains(l.text, "curl ")
	if match := curlMethod().FindStringSubmatch(l.text); match != nil {
		method = match[1]
	} else if isCommand && curlData().MatchString(l.text) && !strings.Contains(l.text, " -G") {
		method = "POST"
	}
	for _, at := range quotedPath().FindAllStringSubmatchIndex(l.text, maxMentions) {
		written := trimAddress(l.text[at[2]:at[3]])
		_, p, _ := splitAddress(written)
		switch {
		case isCommand && strings.HasPrefix(written, "http"):
			add(method, written, route.Sampled)
			return found // any other address is data
		case !isCommand && looksLikeAPI(p) && (l.code || l.text[at[0]] == '`' || written[0] == '/'):
			add(cmp.Or(calledWith(l.text, at[2]-1, at[3]), method), written, route.Sampled)
		}
	}
	return found
}

func trimAddress(written string) string { return strings.TrimRight(written, ".,;:!?)]。") }
