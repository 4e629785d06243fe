package mpitest_test

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"
)

// patterns finds all of a mux's, which it has no method to list.
func patterns(node reflect.Value) (all []string) {
	switch node.Kind() {
	case reflect.Pointer:
		return patterns(node.Elem())
	case reflect.Slice:
		for i := range node.Len() {
			all = append(all, patterns(node.Index(i))...)
		}
	case reflect.Map:
		for entries := node.MapRange(); entries.Next(); {
			all = append(all, patterns(entries.Value())...)
		}
	case reflect.Struct:
		if node.Type().Name() == "pattern" {
			return []string{node.FieldByName("str").String()}
		}
		for _, field := range node.Fields() {
			all = append(all, patterns(field)...)
		}
	default:
	}
	return all
}

func TestTheDefaultMuxTellsOtherHostsNothing(t *testing.T) {
	found := patterns(reflect.ValueOf(http.DefaultServeMux))
	slices.Sort(found)
	// These are gRPC's, which go-plugin imports.
	if found = slices.Compact(found); !slices.Equal(found, []string{"/debug/events", "/debug/requests"}) {
		t.Errorf("importing mpi and mpitest registers %q", found)
	}
	for _, path := range found {
		page := httptest.NewRecorder()
		http.DefaultServeMux.ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		if page.Code != http.StatusUnauthorized {
			t.Errorf("%s answers a request that is not from loopback with %d: %.80q", path, page.Code, page.Body)
		}
	}
}
