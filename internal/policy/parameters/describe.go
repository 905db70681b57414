package parameters

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	// inBody is how the OpenAPI validator names the field once more.
	inBody    = regexp.MustCompile(`^\S* in body `)
	wrongType = regexp.MustCompile(`^(must be of type \S+): "(array|boolean|integer|null|number|object|string)"$`)
	// quantity finds Kubernetes' pattern for quantities, which tells a reader nothing.
	quantity = regexp.MustCompile(`^should match '.*\[KMGTPE\]i.*'$`)
)

// Describe says plainly what an error of the schema libraries finds wrong. Their
// own text starts with a label such as "Invalid value", and so does a denial.
func Describe(err *field.Error) string {
	detail := inBody.ReplaceAllString(err.Detail, "")
	detail = quantity.ReplaceAllString(detail, "must be a quantity such as 10Gi")
	if match := wrongType.FindStringSubmatch(detail); match != nil {
		return match[1] + ", not " + match[2]
	}
	switch err.Type { //nolint:exhaustive // The other types have a detail that stands alone.
	case field.ErrorTypeRequired:
		return cmp.Or(detail, "a value is required")
	case field.ErrorTypeDuplicate:
		detail = cmp.Or(detail, "is listed twice")
	case field.ErrorTypeNotSupported:
		detail = strings.Replace(detail, "supported values: ", "must be one of ", 1)
	case field.ErrorTypeTooLong, field.ErrorTypeForbidden:
		return cmp.Or(detail, "is not allowed")
	}

	value := scalar(err.BadValue)
	// A compiler's error spans lines, and quotes its source itself.
	if value == "" || strings.Contains(detail, "\n") {
		return detail
	}
	return fmt.Sprintf("%s (got %s)", strings.TrimSuffix(detail, ": "+value), value)
}

// scalar spells a value, unless it is too large to help or stands for none.
func scalar(value any) string {
	switch value := value.(type) {
	case string:
		if value != "" {
			return fmt.Sprintf("%q", value)
		}
	case bool, int, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}
