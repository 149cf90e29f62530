package webpage

import (
	"net/http"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An ASP.NET grid turns its pages by posting the page's state back to it, with
// the grid's name and the page wanted.

var pagePostBack = text.Pattern(`^javascript:__doPostBack\('([\w$:]+)',\s*'Page\$\d+'\)`)

// nextPostBack finds the number after the present page's, which is no link.
const nextPostBack = "span + a[href*='Page$'], td:has(> span) + td > a[href*='Page$']"

// paginateByPostBack makes r such a post for each page but the first, if the page
// has that kind of pager.
func (s *sourcePage) paginateByPostBack(r *read) bool {
	links := s.tree.root().find(nextPostBack)
	if len(links) == 0 || links[0].text() != "2" || links[0].within(atom.Form) == nil || r.Params != nil {
		return false
	}
	call := pagePostBack().FindStringSubmatch(links[0].attr("href"))
	if call == nil {
		return false
	}
	names := namesOf(&r.Operation)
	page := spec.Input{Name: names.Input("page").Name, Type: spec.Int, Default: jsontree.Int(1)}
	step := spec.Step{Name: "list", Path: r.route.Without(isSecret).String()}
	var fields []spec.Input
	send := func(wire, value string) {
		in := names.Input(wire)
		in.Const = jsontree.String(value)
		fields = append(fields, in)
	}
	send("__EVENTTARGET", call[1])
	send("__EVENTARGUMENT", "Page${{"+page.Name+"}}")
	for _, n := range links[0].within(atom.Form).find("input[type=hidden][name^=__]") {
		wire := n.attr("name")
		name := strings.ToLower(strings.TrimLeft(wire, "_"))
		if n.attr("value") == "" || !isIdentifier(name) || name == "eventtarget" || name == "eventargument" {
			continue
		}
		step.Extract = append(step.Extract, spec.Pair{Name: name, Value: "css:input[name=" + quoted(wire) + "]@value"})
		send(wire, "{{"+spec.StepPrefix+step.Name+"."+name+"}}")
	}
	if step.Extract == nil {
		return false
	}
	r.Method, r.Params, r.Preflight = http.MethodPost, []spec.Input{page}, []spec.Step{step}
	r.Body = &spec.Body{Form: fields}
	r.Pagination = &spec.Pagination{
		Style: spec.StylePage, Next: "css:" + nextPostBack, First: r.Path, Send: spec.Send{Params: page.Name},
	}
	return true
}
