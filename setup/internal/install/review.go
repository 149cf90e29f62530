package install

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// listed is how many actions of a kind a review names.
const listed = 25

// maxRobots is how much of the note on robots.txt a review shows.
const maxRobots = 300

// review tells the person where s sends requests and credentials, and what it
// lets an agent do. If it replaces a site, what is new is marked.
func review(h *home.Home, s *spec.Spec, p person.Person) {
	var old *spec.Spec
	if site, err := h.Sites.Load(s.Site.Name); err == nil {
		old = site.Spec
		person.Tell(p, "This replaces the installed %s.", s.Site.Name)
	}
	mark := func(line string, of func(*spec.Spec) []string) string {
		if old != nil && !slices.Contains(of(old), line) {
			return line + " (new)"
		}
		return line
	}
	person.Tell(p, "%s (%s)", cmp.Or(s.Site.Title, s.Site.Name), s.Site.Name)
	for _, origin := range Origins(s) {
		person.Tell(p, "  sends requests to %s", mark(origin, Origins))
	}
	for _, credential := range credentialsOf(s) {
		person.Tell(p, "  signs in with %s", mark(credential, credentialsOf))
	}
	if s.Site.TermsURL != "" {
		person.Tell(p, "  its terms of use are at %s", s.Site.TermsURL)
	}
	if s.Site.Robots != "" {
		person.Tell(p, "  its robots.txt %s", text.Line(s.Site.Robots, maxRobots))
	}
	var reads, changes []string
	fresh := map[string]bool{}
	for i := range s.Operations {
		op := &s.Operations[i]
		line := op.Name + Describe(op)
		if op.Desc != "" {
			line = op.Name + ": " + Describe(op)
		}
		if news := newsOf(old, op); news != "" {
			line += news
			fresh[line] = true
		}
		if policy.IsRead(op) {
			reads = append(reads, line)
		} else {
			changes = append(changes, line)
		}
	}
	tellSome(p, "An agent can read, at once:", reads, fresh)
	for _, op := range s.Operations {
		if op.AnyPage == spec.OpenPage {
			person.Tell(p, "Note: %s reaches all that the account can see. To prevent that, delete it from the definition.", op.Name)
		}
	}
	tellSome(p, "An agent can ask to change, each time with your approval:", changes, fresh)
}

// Describe says in a review what op does, and for a change what it sends.
func Describe(op *spec.Operation) string {
	line, verdict := op.Desc, policy.ClassifyAction(op)
	if verdict.Effect != types.Read && op.AnyPage == "" {
		line += fmt.Sprintf(" [%s %s]", op.Method, op.Path)
	}
	if verdict.Effect != types.Read && op.Effect == types.Read {
		line += " (declared a read, but " + verdict.Reason + ")"
	}
	return line
}

// NewReach says where s sends requests and credentials that old does not.
func NewReach(old, s *spec.Spec) []string {
	var lines []string
	for _, origin := range without(Origins(s), Origins(old)) {
		lines = append(lines, "also sends requests to "+origin)
	}
	for _, credential := range without(credentialsOf(s), credentialsOf(old)) {
		lines = append(lines, "also signs in with "+credential)
	}
	return lines
}

// Covers reports whether u is on the site that s describes.
func Covers(s *spec.Spec, u *url.URL) bool {
	return slices.ContainsFunc(append(Origins(s), s.Site.BaseURL, s.Site.SourceURL), func(written string) bool {
		own, err := address.Parse(written)
		return err == nil && address.SameSite(own, u)
	})
}

func newsOf(old *spec.Spec, op *spec.Operation) string {
	if old == nil {
		return ""
	}
	switch was := old.Operation(op.Name); {
	case was == nil:
		return " (new)"
	case !bytes.Equal(was.YAML(), op.YAML()):
		return " (changed)"
	}
	return ""
}

// tellSome names the first few lines, and all that are new.
func tellSome(p person.Person, heading string, lines []string, fresh map[string]bool) {
	if len(lines) > 0 {
		p.Tell(heading)
	}
	unlisted := 0
	for i, line := range lines {
		if i < listed || fresh[line] {
			p.Tell("  " + line)
		} else {
			unlisted++
		}
	}
	if unlisted > 0 {
		person.Tell(p, "  and %s", text.Count(unlisted, "other"))
	}
}

// Origins lists where s sends requests.
func Origins(s *spec.Spec) []string {
	var origins []string
	for i := range s.Operations {
		if u, err := address.Parse(s.BaseOf(&s.Operations[i])); err == nil && !slices.Contains(origins, address.Origin(u)) {
			origins = append(origins, address.Origin(u))
		}
	}
	return origins
}

func credentialsOf(s *spec.Spec) []string {
	var lines []string
	for i := range s.Auth {
		if !s.Auth[i].HasSecret() {
			continue
		}
		line := credential.Identity{Spec: s, Auth: &s.Auth[i]}.Describe()
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
