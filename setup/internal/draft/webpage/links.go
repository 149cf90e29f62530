package webpage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxDownloads = 5

// feeds returns a read for each RSS or Atom feed that s announces.
func (d *drafter) feeds(s *sheet) []spec.Operation {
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
		r := newRoute(u, s.Charset())
		if len(s.route.inputs()) > 0 || !d.keepValues {
			r = r.withIDs()
		}
		op := d.operation(s, r, false)
		op.Name, op.Desc, op.Evidence = "get-feed", d.describe("Read the feed", s), s.route.path()+" announces it as a feed"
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

func (s *sheet) elements(tags ...atom.Atom) []*node {
	if s.tree == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.tree.nodes), func(n *node) bool { return !n.is(tags...) })
}

var (
	isFileExtension = words(`.pdf .csv .tsv .xls .xlsx .doc .docx .ppt .pptx .odt .ods .odp .hwp .hwpx .rtf .txt .epub .zip .gz .tgz .7z .rar`)
	isDownloadWord  = words(`download attachment attachments filedown filedownload 첨부 첨부파일 다운로드`)
)

// isDownload reports whether the link n, which leads to r, is marked as a file.
// A word is enough only if the address names one of many: /download is a page.
func (n *node) isDownload(r route) bool {
	last := r.segments[len(r.segments)-1]
	if _, marked := css.Attr(n.Node, "download"); marked || isFileExtension(strings.ToLower(path.Ext(last.value+last.suffix))) {
		return true
	}
	said := append(text.Words(r.path()+" "+n.attr("class")), fold(last.value))
	if n.size <= 24 {
		said = append(said, text.Words(n.text())...)
	}
	return isDownloadWord(said...) && !slices.Contains(said, "edit") && (len(r.query) > 0 || len(r.withIDs().inputs()) > 0)
}

// downloads returns a file read for each shape of address that s offers files at.
func (d *drafter) downloads(s *sheet) []spec.Operation {
	var routes []route
	for _, n := range s.elements(atom.A) {
		if u := s.target(n); u != nil && n.attr("data-method") == "" && n.weight > menuWeight {
			if r := newRoute(u, s.Charset()); n.isDownload(r) {
				// The page itself in another format is one file, not one of many.
				last, own := &r.segments[len(r.segments)-1], s.route.segments[len(s.route.segments)-1].value
				if extension := path.Ext(last.value); last.value == own+extension {
					last.value, last.suffix = own, extension
				}
				routes = append(routes, r)
			}
		}
	}
	// Where one link views an attachment and another downloads it, the second is the file.
	downloads := map[string]bool{}
	for _, r := range routes {
		downloads[r.segments[0].value] = downloads[r.segments[0].value] || strings.Contains(r.path(), "/download/")
	}
	routes = slices.DeleteFunc(routes, func(r route) bool {
		return downloads[r.segments[0].value] && path.Ext(r.path()) == "" && !strings.Contains(r.path(), "/download/")
	})
	var ops []spec.Operation
	groups := byForm(routes, func(r route) string { return r.form() + r.segments[len(r.segments)-1].suffix })
	for _, group := range groups[:min(len(groups), maxDownloads)] {
		r := d.fileRoute(group)
		op := d.operation(s, r, false)
		op.Name, op.Desc = "download-file", "Download a file at "+r.path()
		if noun := r.noun(); noun != "" && !strings.Contains(noun, "down") {
			op.Name = "download-" + noun
		}
		if len(r.inputs()) > 0 {
			op.Name = draft.Singular(op.Name)
		}
		if format := r.segments[len(r.segments)-1].suffix; isFileExtension(format) {
			op.Name += "-" + format[1:]
		}
		op.Evidence = s.route.path() + " has " + text.Count(len(group), "link") + " of this shape, marked as downloads"
		op.Response = &spec.Response{Format: spec.FormatFile, MediaTypes: []string{"*/*"}}
		ops = append(ops, op)
	}
	return ops
}

// fileRoute returns the address of links' files, with an input for each part
// that is an id or differs among them, and for the name that goes with those.
func (d *drafter) fileRoute(links []route) route {
	r, varying := generalize(links)
	last := &r.segments[len(r.segments)-1]
	isName := path.Ext(last.value) != "" && last.suffix == ""
	for _, p := range varying {
		if p.key == "" && !isID(p.value) {
			r.claim(p, map[bool]string{true: "name", false: "folder"}[p == last])
		}
	}
	name := last.input
	last.input = "" // so that the id, if there is one, is still called id
	r = r.withIDs()
	last = &r.segments[len(r.segments)-1]
	if last.input = cmp.Or(last.input, name); last.input == "" && isName && (len(r.inputs()) > 0 || !d.keepValues) {
		r.claim(last, "name")
	}
	for i, p := range r.query {
		differs := slices.ContainsFunc(links, func(other route) bool { return other.query[i].value != p.value })
		if p.input == "" && !p.isSecret() && (differs || strings.ContainsAny(p.value, "0123456789.") && !isRoutingKey(fold(p.key))) {
			r.claim(&r.query[i], p.key)
		}
	}
	return r
}
