package ui

import (
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// The sections of the menu.
const (
	inWaiting  = "Waiting"
	inSites    = "Sites"
	inActivity = "Activity"
)

// A page is a template and what fills it.
type page struct {
	Template string
	Title    string
	Section  string
	Data     any
}

func (s *Server) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"at":         s.at,
		"advice":     s.advice,
		"sentence":   sentence,
		"spans":      spans,
		"count":      text.Count,
		"tone":       tone,
		"plain":      plain,
		"isIndented": func(line string) bool { return strings.HasPrefix(line, " ") },
		"oneLine":    text.Printable,
		"when":       func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04:05") },
	}).ParseFS(files, "templates/*.html"))
}

// at returns the address of a page.
func (s *Server) at(segments ...string) string {
	escaped := make([]string, len(segments))
	for i, segment := range segments {
		escaped[i] = url.PathEscape(segment)
	}
	return s.root + strings.Join(escaped, "/")
}

// render fills a template. html/template keeps text from becoming markup. Controls
// and direction changes are escaped in the whole result, so no template can forget to.
func (s *Server) render(name string, data any) (template.HTML, error) {
	var b strings.Builder
	err := s.templates().ExecuteTemplate(&b, name, data)
	return template.HTML(text.PrintableLines(b.String())), err
}

// show serves the page that build returns, or its error.
func (s *Server) show(build func(*http.Request) (page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := build(r)
		if err != nil {
			s.writeProblem(w, err)
			return
		}
		s.write(w, http.StatusOK, p)
	}
}

// act serves a form that leads to another page.
func (s *Server) act(do func(*http.Request) (next string, err error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := parseForm(r); err != nil {
			s.writeProblem(w, err)
			return
		}
		next, err := do(r)
		if err != nil {
			s.writeProblem(w, err)
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	}
}

// accept serves a form in a live part, whose effect comes to the page as an update.
func (s *Server) accept(do func(*http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer s.watchers.wake()
		err := parseForm(r)
		if err == nil {
			err = do(r)
		}
		if err != nil {
			e := types.AsError(err)
			http.Error(w, inWords(e), httpStatus(e))
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func parseForm(r *http.Request) error {
	if err := r.ParseForm(); err != nil { // its message could quote a secret
		return types.Errorf(types.BadRequest, "the form is damaged, or larger than 1 MiB").Fix("load the page again")
	}
	return nil
}

// typed returns a field of a form without the spaces around it.
func typed(r *http.Request, name string) string { return strings.TrimSpace(r.PostFormValue(name)) }

func (s *Server) writeProblem(w http.ResponseWriter, err error) {
	e := types.AsError(err)
	s.write(w, httpStatus(e), page{Template: "failure", Title: "That did not work", Data: e})
}

func (s *Server) write(w http.ResponseWriter, status int, p page) {
	body, err := s.render(p.Template, p.Data)
	if err == nil {
		body, err = s.render("layout", struct {
			Title, Section string
			Body           template.HTML
		}{p.Title, p.Section, body})
	}
	if err != nil {
		http.Error(w, inWords(types.AsError(err)), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func httpStatus(e *types.Error) int {
	switch e.Code {
	case types.NotFound:
		return http.StatusNotFound
	case types.Internal:
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

func inWords(e *types.Error) string {
	return text.Printable(strings.TrimSpace(sentence(e.Message) + " " + sentence(e.Remedy)))
}

// sentence gives a message its full stop, and a capital unless it starts with a name.
func sentence(message string) string {
	if message == "" {
		return ""
	}
	firstWord, _, _ := strings.Cut(message, " ")
	if isPlain := firstWord != "itda" && !strings.ContainsAny(firstWord, ".:/-_"); isPlain {
		first, size := utf8.DecodeRuneInString(message)
		message = string(unicode.ToUpper(first)) + message[size:]
	}
	return strings.TrimSuffix(message, ".") + "."
}
