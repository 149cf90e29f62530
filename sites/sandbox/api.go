package sandbox

import (
	"encoding/json"
	"net/http"
	"strings"
)

type summary struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	Date  string `json:"date"`
}

type refusal struct {
	Error string `json:"error"`
}

func (s *Site) listNotices(w http.ResponseWriter, r *http.Request) {
	list := s.search(r)
	items := []summary{}
	for _, n := range list.Notices {
		items = append(items, summary{n.ID, n.Title, n.Date})
	}
	if list.Next != "" {
		w.Header().Set("Link", "<"+list.Next+`>; rel="next"`)
	}
	reply(w, http.StatusOK, struct {
		Total int       `json:"total"`
		Items []summary `json:"items"`
	}{list.Total, items})
}

func (s *Site) getNotice(w http.ResponseWriter, r *http.Request) {
	if n := lookup(w, r, s.notices); n != nil {
		reply(w, http.StatusOK, n)
	}
}

func (s *Site) createNotice(w http.ResponseWriter, r *http.Request) {
	var given summary
	switch {
	case r.Header.Get("X-Api-Key") != Key:
		reply(w, http.StatusUnauthorized, refusal{"the key is missing or wrong"})
	case json.NewDecoder(r.Body).Decode(&given) != nil:
		reply(w, http.StatusBadRequest, refusal{"the body is not a notice in JSON"})
	case strings.TrimSpace(given.Title) == "":
		reply(w, http.StatusUnprocessableEntity, refusal{"title is blank"})
	default:
		n := s.add(given.Title, "", userName)
		reply(w, http.StatusCreated, summary{n.ID, n.Title, n.Date})
	}
}

func reply(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // fails only when the client has gone
}
