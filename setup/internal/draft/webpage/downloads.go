package webpage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxDownloads = 5

var isDownloadWord = text.Set(`download attachment attachments filedown filedownload 첨부 첨부파일 다운로드`)

func isFileName(name string) bool {
	return route.NamesFile(name) || strings.EqualFold(path.Ext(name), ".txt")
}

func lastSegment(r route.Route) *route.Part { return &r.Segments[len(r.Segments)-1] }

// isDownload reports whether the link n, which leads to r, is marked as a file.
// A word is enough only if the address names one of many: /download is a page.
func (n *node) isDownload(r route.Route) bool {
	const maxLinkLabel = 24
	last := lastSegment(r)
	if page.HasAttr(n.Node, "download") || isFileName(last.Value+last.Suffix) {
		return true
	}
	said := append(text.Words(r.Path()+" "+n.attr("class")), text.Fold(last.Value))
	if n.size <= maxLinkLabel {
		said = append(said, text.Words(n.text())...)
	}
	namesOne := len(r.Query) > 0 || len(r.WithIDs().Inputs()) > 0
	return namesOne && isDownloadWord(said...) && !slices.Contains(said, "edit")
}

// downloads returns a file read for each shape of address that s offers files at.
func (d *drafter) downloads(s *sourcePage) []spec.Operation {
	var ops []spec.Operation
	groups := route.Group(s.fileLinks(), func(r route.Route) string { return r.Shape() + lastSegment(r).Suffix })
	for _, links := range groups[:min(len(groups), maxDownloads)] {
		r := d.fileRoute(links)
		op := d.operation(s, r, false)
		op.Name, op.Desc = downloadName(r), "Download a file at "+r.Path()
		op.Evidence = s.route.Path() + " has " + text.Count(len(links), "link") + " of this shape, marked as downloads"
		op.Response = &spec.Response{Format: spec.FormatFile, MediaTypes: []string{"*/*"}}
		ops = append(ops, op)
	}
	return ops
}

func (s *sourcePage) fileLinks() []route.Route {
	var links []route.Route
	for _, n := range s.elements(atom.A) {
		u := s.target(n)
		if u == nil || n.attr("data-method") != "" || n.weight <= menuWeight {
			continue
		}
		r := s.parse(u)
		if !n.isDownload(r) {
			continue
		}
		// The page itself in another format is one file, not one of many.
		last, own := lastSegment(r), lastSegment(s.route).Value
		if extension := path.Ext(last.Value); last.Value == own+extension && last.Suffix == "" {
			last.Value, last.Suffix = own, extension
		}
		links = append(links, r)
	}
	return withoutViewers(links)
}

// withoutViewers drops the links that view an attachment, where others download it.
func withoutViewers(links []route.Route) []route.Route {
	downloads := func(r route.Route) bool { return strings.Contains(r.Path(), "/download/") }
	hasDownload := map[string]bool{}
	for _, r := range links {
		section := r.Segments[0].Value
		hasDownload[section] = hasDownload[section] || downloads(r)
	}
	return slices.DeleteFunc(links, func(r route.Route) bool {
		return hasDownload[r.Segments[0].Value] && path.Ext(r.Path()) == "" && !downloads(r)
	})
}

func downloadName(r route.Route) string {
	name := "download-file"
	if noun := nounOf(r); noun != "" && !strings.Contains(noun, "down") {
		name = "download-" + noun
	}
	if len(r.Inputs()) > 0 {
		name = text.Singular(name)
	}
	if format := lastSegment(r).Suffix; isFileName(format) {
		name += "-" + format[1:]
	}
	return name
}

// fileRoute returns the address of links' files, with an input for each part
// that is an id or differs among them, and for the name that goes with those.
func (d *drafter) fileRoute(links []route.Route) route.Route {
	r, varying := route.Differences(links)
	name := ""
	for _, p := range varying {
		switch {
		case p.Key != "" || route.IsID(p.Value) && path.Ext(p.Value) == "":
		case p == lastSegment(r):
			name = "name"
		default:
			r.Claim(p, "folder")
		}
	}
	r = r.WithIDs()
	last := lastSegment(r)
	isFile := path.Ext(last.Value) != "" && last.Suffix == ""
	if isFile && (len(r.Inputs()) > 0 || !d.keepValues) {
		name = "name"
	}
	last.Input = cmp.Or(last.Input, name)
	for i, p := range r.Query {
		differs := slices.ContainsFunc(links, func(other route.Route) bool { return other.Query[i].Value != p.Value })
		namesFile := strings.ContainsAny(p.Value, "0123456789.") && !route.ChoosesPage(p.Key)
		if p.Input == "" && !isSecret(p) && (differs || namesFile) {
			r.Claim(&r.Query[i], p.Key)
		}
	}
	return r
}
