package sandbox

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

//go:embed pages.html
var markup string

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(markup)) })

// A page is what a template draws.
type page struct {
	Title, Problem string
	Visit          visit
	Content        any
}

func render(w http.ResponseWriter, name string, p page) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = templates().ExecuteTemplate(w, name, p) // fails only when the client has gone
}

func (s *Site) showBoard(w http.ResponseWriter, r *http.Request) {
	render(w, "board", page{Title: "Notices", Visit: s.visitOf(r), Content: s.search(r)})
}

func (s *Site) showNotice(w http.ResponseWriter, r *http.Request) {
	if n := lookup(w, r, s.notices); n != nil {
		render(w, "notice", page{Title: n.Title, Visit: s.visitOf(r), Content: n})
	}
}

func (s *Site) showMessages(w http.ResponseWriter, r *http.Request) {
	messages := messagesIn(r.PathValue("folder"))
	if messages == nil {
		http.NotFound(w, r)
		return
	}
	render(w, "messages", page{Title: "Messages", Visit: s.visitOf(r), Content: messages})
}

func (s *Site) showWrite(w http.ResponseWriter, r *http.Request) {
	render(w, "write", page{Title: "New notice", Visit: s.visitOf(r)})
}

func (s *Site) write(w http.ResponseWriter, r *http.Request) {
	title := r.PostFormValue("title")
	if strings.TrimSpace(title) == "" {
		render(w, "write", page{Title: "New notice", Visit: s.visitOf(r), Problem: "A notice needs a title."})
		return
	}
	redirectTo(w, r, s.add(title, r.PostFormValue("body"), userName))
}

func (s *Site) attach(w http.ResponseWriter, r *http.Request) {
	n := lookup(w, r, s.notices)
	if n == nil {
		return
	}
	part, header, err := r.FormFile("attachment")
	if err != nil {
		render(w, "notice", page{Title: n.Title, Visit: s.visitOf(r), Content: n, Problem: "Choose a file first."})
		return
	}
	content, _ := io.ReadAll(part) // it is in memory
	s.addFile(n, &file{
		Name: header.Filename, Memo: r.PostFormValue("memo"), content: content,
		mediaType: cmp.Or(header.Header.Get("Content-Type"), "application/octet-stream"),
	})
	redirectTo(w, r, n)
}

func (s *Site) download(w http.ResponseWriter, r *http.Request) {
	if f := lookup(w, r, s.files); f != nil {
		w.Header().Set("Content-Type", f.mediaType)
		w.Header().Set("Content-Length", strconv.Itoa(len(f.content)))
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.Name}))
		_, _ = w.Write(f.content) // fails only when the client has gone
	}
}

func redirectTo(w http.ResponseWriter, r *http.Request, n *notice) {
	http.Redirect(w, r, fmt.Sprint("/board/", n.ID), http.StatusSeeOther)
}
