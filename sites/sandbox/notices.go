package sandbox

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	pageSize = 5
	userName = "Mina Park"
)

type notice struct {
	ID     int     `json:"id"`
	Title  string  `json:"title"`
	Author person  `json:"author"`
	Date   string  `json:"date"`
	Body   string  `json:"body"`
	Files  []*file `json:"files,omitempty"`
}

type person struct {
	Name string `json:"name"`
}

type file struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	Memo string `json:"memo,omitempty"`

	mediaType string
	content   []byte
}

type message struct{ From, Subject string }

func messagesIn(folder string) []message {
	switch folder {
	case "inbox":
		return []message{{"José Núñez", "Can you cover Friday's demo?"}, {"총무팀", "사원증 재발급 안내"}}
	case "archive":
		return []message{{"Facilities", "Your locker is number 42"}}
	}
	return nil
}

func (s *Site) seed() {
	for _, n := range [][4]string{
		{"2026-10-05", "Facilities", "Welcome to the new office", "Desks are on the third floor. Coffee is on the second."},
		{"2026-10-12", "IT desk", "Wi-Fi maintenance on Saturday", "The network is down from 09:00 to 11:00."},
		{"2026-10-19", "총무팀", "10월 회의록", "회의록을 첨부합니다."},
		{"2026-10-26", "José Núñez", "Café menu: crème brûlée is back", "From Tuesday, while it lasts."},
		{"2026-11-02", "Facilities", "Fire drill on Thursday", "Meet in the car park at 14:00."},
		{"2026-11-09", "인사팀", "건강검진 안내", "12월 말까지 예약해 주세요."},
		{"2026-11-16", "Finance", "Expense reports are due Friday", "Receipts go to room 204."},
		{"2026-11-23", userName, "Year-end party: save the date", "18 December, on the roof."},
	} {
		s.add(n[2], n[3], n[1]).Date = n[0]
	}
	s.addFile(s.notices[2], &file{
		Name: "회의록.csv", mediaType: "text/csv",
		content: []byte("item,owner\nOrder standing desks,Facilities\nBook the roof,Mina\n"),
	})
}

func (s *Site) add(title, body, author string) *notice {
	n := &notice{
		ID:     len(s.notices) + 1,
		Title:  title,
		Author: person{author},
		Date:   time.Now().Format(time.DateOnly),
		Body:   body,
	}
	s.notices = append(s.notices, n)
	return n
}

func (s *Site) addFile(n *notice, f *file) {
	f.ID = len(s.files) + 1
	s.files, n.Files = append(s.files, f), append(n.Files, f)
}

// A listing is one page of the notices that match a search, newest first.
type listing struct {
	Total   int
	Notices []*notice
	Next    string // the address of the next page, if there is one
}

func (s *Site) search(r *http.Request) listing {
	query := r.URL.Query()
	found := slices.DeleteFunc(slices.Clone(s.notices), func(n *notice) bool {
		return !strings.Contains(strings.ToLower(n.Title), strings.ToLower(query.Get("q")))
	})
	slices.Reverse(found)
	page, _ := strconv.Atoi(query.Get("page")) // anything else is the first page
	page = max(page, 1)
	pages := slices.Collect(slices.Chunk(found, pageSize))
	list := listing{Total: len(found)}
	if page <= len(pages) {
		list.Notices = pages[page-1]
	}
	if page < len(pages) {
		query.Set("page", strconv.Itoa(page+1))
		list.Next = r.URL.Path + "?" + query.Encode()
	}
	return list
}

// lookup returns the element that r's {id} names, or answers 404 and returns nil.
func lookup[T any](w http.ResponseWriter, r *http.Request, list []*T) *T {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 || id > len(list) {
		http.NotFound(w, r)
		return nil
	}
	return list[id-1]
}
