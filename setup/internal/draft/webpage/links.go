package webpage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxDownloads = 5

// feeds returns a read for each RSS or Atom feed that s announces.
func (d *drafter) feeds(s *sourcePage) []spec.Operation {
	if s.parent != nil { // its own feed is of one record, and the site's is on the list's page
		return nil
	}
	var ops []spec.Operation
	announced := slices.DeleteFunc(s.elements(atom.Link, atom.A), func(n *node) bool { return !n.isFeed() })
	for _, n := range announced[:min(len(announced), maxAddresses)] {
		u := s.Resolve(n.href())
		if u == nil || !isOrdinary(u) {
			continue
		}
		if !address.SameOrigin(u, s.URL()) {
			d.LeaveOut("the feed at "+address.Origin(u), "it is on another origin")
			continue
		}
		r := route.Parse(u, s.Charset())
		if len(s.route.Inputs()) > 0 || !d.keepValues {
			r = r.WithIDs()
		}
		op := d.operation(s, r, false)
		op.Name, op.Desc, op.Evidence = "get-feed", d.describe("Read the feed", s), s.route.Path()+" announces it as a feed"
		if slices.Contains(text.Words(u.RequestURI()), "comments") {
			op.Name, op.Desc = "get-comments-feed", d.describe("Read the comments feed", s)
		}
		op.Response = &spec.Response{Format: spec.FormatXML}
		// The first of each kind: the rest are other formats, or narrower.
		if !slices.ContainsFunc(ops, func(known spec.Operation) bool { return known.Name == op.Name }) {
			ops = append(ops, op)
		}
	}
	return ops
}

func (n *node) isFeed() bool {
	kind := strings.ToLower(n.attr("type"))
	return n.hasRel("alternate") && n.href() != "" && (strings.Contains(kind, "rss") || strings.Contains(kind, "atom"))
}

func (s *sourcePage) elements(tags ...atom.Atom) []*node {
	if s.tree == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.tree.nodes), func(n *node) bool { return !n.is(tags...) })
}

var isDownloadWord = text.Set(`download attachment attachments filedown filedownload 첨부 첨부파일 다운로드`)

func isFileName(name string) bool {
	return route.NamesFile(name) || strings.EqualFold(path.Ext(name), ".txt")
}

// isDownload reports whether the link n, which leads to r, is marked as a file.
// A word is enough only if the address names one of many: /download is a page.
func (n *node) isDownload(r route.Route) bool {
	last := r.Segments[len(r.Segments)-1]
	if _, marked := css.Attr(n.Node, "download"); marked || isFileName(last.Value+last.Suffix) {
		return true
	}
	said := append(text.Words(r.Path()+" "+n.attr("class")), fold(last.Value))
	if n.size <= 24 {
		said = append(said, text.Words(n.text())...)
	}
	return isDownloadWord(said...) && !slices.Contains(said, "edit") && (len(r.Query) > 0 || len(r.WithIDs().Inputs()) > 0)
}

// downloads returns a file read for each shape of address that s offers files at.
func (d *drafter) downloads(s *sourcePage) []spec.Operation {
	var routes []route.Route
	for _, n := range s.elements(atom.A) {
		if u := s.target(n); u != nil && n.attr("data-method") == "" && n.weight > menuWeight {
			if r := route.Parse(u, s.Charset()); n.isDownload(r) {
				// The page itself in another format is one file, not one of many.
				last, own := &r.Segments[len(r.Segments)-1], s.route.Segments[len(s.route.Segments)-1].Value
				if extension := path.Ext(last.Value); last.Value == own+extension {
					last.Value, last.Suffix = own, extension
				}
				routes = append(routes, r)
			}
		}
	}
	// Where one link views an attachment and another downloads it, the second is the file.
	downloads := map[string]bool{}
	for _, r := range routes {
		downloads[r.Segments[0].Value] = downloads[r.Segments[0].Value] || strings.Contains(r.Path(), "/download/")
	}
	routes = slices.DeleteFunc(routes, func(r route.Route) bool {
		return downloads[r.Segments[0].Value] && path.Ext(r.Path()) == "" && !strings.Contains(r.Path(), "/download/")
	})
	var ops []spec.Operation
	groups := route.Group(routes, func(r route.Route) string { return r.Shape() + r.Segments[len(r.Segments)-1].Suffix })
	for _, group := range groups[:min(len(groups), maxDownloads)] {
		r := d.fileRoute(group)
		op := d.operation(s, r, false)
		op.Name, op.Desc = "download-file", "Download a file at "+r.Path()
		if noun := nounOf(r); noun != "" && !strings.Contains(noun, "down") {
			op.Name = "download-" + noun
		}
		if len(r.Inputs()) > 0 {
			op.Name = text.Singular(op.Name)
		}
		if format := r.Segments[len(r.Segments)-1].Suffix; isFileName(format) {
			op.Name += "-" + format[1:]
		}
		op.Evidence = s.route.Path() + " has " + text.Count(len(group), "link") + " of this shape, marked as downloads"
		op.Response = &spec.Response{Format: spec.FormatFile, MediaTypes: []string{"*/*"}}
		ops = append(ops, op)
	}
	return ops
}

// fileRoute returns the address of links' files, with an input for each part
// that is an id or differs among them, and for the name that goes with those.
func (d *drafter) fileRoute(links []route.Route) route.Route {
	r, varying := route.Differences(links)
	last := &r.Segments[len(r.Segments)-1]
	isName := path.Ext(last.Value) != "" && last.Suffix == ""
	for _, p := range varying {
		if p.Key == "" && !route.IsID(p.Value) {
			r.Claim(p, map[bool]string{true: "name", false: "folder"}[p == last])
		}
	}
	name := last.Input
	last.Input = "" // so that the id, if there is one, is still called id
	r = r.WithIDs()
	last = &r.Segments[len(r.Segments)-1]
	if last.Input = cmp.Or(last.Input, name); last.Input == "" && isName && (len(r.Inputs()) > 0 || !d.keepValues) {
		r.Claim(last, "name")
	}
	for i, p := range r.Query {
		differs := slices.ContainsFunc(links, func(other route.Route) bool { return other.Query[i].Value != p.Value })
		if p.Input == "" && !isSecret(p) && (differs || strings.ContainsAny(p.Value, "0123456789.") && !route.ChoosesPage(p.Key)) {
			r.Claim(&r.Query[i], p.Key)
		}
	}
	return r
}
