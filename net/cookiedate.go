package net

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cookieDate returns when a cookie that Expires as written runs out by this
// computer's clock, or zero if that is no date. As in browsers, it lasts for the
// time between the answer's Date and its own, so a server's wrong clock is harmless.
func cookieDate(written string, header http.Header, now time.Time) time.Time {
	date, ok := parseCookieDate(written)
	if !ok {
		return time.Time{}
	}
	left := date.Sub(now)
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		left = date.Sub(sent)
	}
	const longest = maxCookieAge * time.Second
	return now.Add(min(max(left, -longest), longest)).UTC()
}

var monthNames = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}

// parseCookieDate follows RFC 6265, 5.1.1: it takes the first time, day, month and
// year that it finds, in any order and with anything between them.
func parseCookieDate(written string) (time.Time, bool) {
	var clock []int
	day, month, year := -1, -1, -1
	for _, token := range strings.FieldsFunc(strings.ToLower(written), isDateDelimiter) {
		number, digits := leadingNumber(token)
		named := slices.Index(monthNames, token[:min(len(token), 3)])
		switch {
		case clock == nil && timeOfDay(token) != nil:
			clock = timeOfDay(token)
		case day < 0 && digits >= 1 && digits <= 2:
			day = number
		case month < 0 && named >= 0:
			month = named + 1
		case year < 0 && digits >= 2 && digits <= 4:
			year = withCentury(number)
		}
	}
	if clock == nil || month < 0 || year < 1601 {
		return time.Time{}, false
	}
	date := time.Date(year, time.Month(month), day, clock[0], clock[1], clock[2], 0, time.UTC)
	exists := date.Day() == day && date.Hour() == clock[0] && date.Minute() == clock[1]
	return date, exists
}

func isDateDelimiter(r rune) bool {
	isPart := r == ':' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || r >= 0x7f
	return !isPart
}

func leadingNumber(token string) (number, digits int) {
	digits = len(token) - len(strings.TrimLeft(token, "0123456789"))
	number, _ = strconv.Atoi(token[:digits]) // 0 if there is none
	return number, digits
}

// timeOfDay returns the three numbers of h:m:s, or nil.
func timeOfDay(token string) []int {
	var clock []int
	for _, part := range strings.SplitN(token, ":", 3) {
		if number, digits := leadingNumber(part); digits == 1 || digits == 2 {
			clock = append(clock, number)
		}
	}
	if len(clock) != 3 {
		return nil
	}
	return clock
}

func withCentury(year int) int {
	switch {
	case year < 70:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}
