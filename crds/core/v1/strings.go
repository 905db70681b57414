package v1

// Ref is the name of another object: lower-case letters, digits and inner hyphens.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type Ref string

// Version is three dot-separated numbers, such as 8.9.0.
// +kubebuilder:validation:Pattern=`^[0-9]+\.[0-9]+\.[0-9]+$`
type Version string

// MajorVersion is one number in a string, such as "17".
// +kubebuilder:validation:Pattern=`^[0-9]+$`
type MajorVersion string

// CronSchedule is a cron expression of five fields, such as "0 2 * * *".
// +kubebuilder:validation:Pattern=`^\s*[-0-9A-Za-z*?,/]+(\s+[-0-9A-Za-z*?,/]+){4}\s*$`
type CronSchedule string

// ISODuration is an ISO 8601 duration of days, hours, minutes and seconds, such as P7D or PT15M.
// +kubebuilder:validation:Pattern=`^P([0-9]+D|([0-9]+D)?T([0-9]+H([0-9]+M)?|[0-9]+M|([0-9]+H)?([0-9]+M)?[0-9]+(\.[0-9]+)?S))$`
type ISODuration string

// ImageRepository is a lower-case image repository without a tag or digest.
// +kubebuilder:validation:Pattern=`^[a-z0-9]+([._-]+[a-z0-9]+)*(:[0-9]+/[a-z0-9]+([._-]+[a-z0-9]+)*)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*/?$`
type ImageRepository string

// OptimizeURL is the address under which browsers reach Optimize. The login
// callback is appended to it and registered as text, so it must be plain.
// +kubebuilder:validation:MaxLength=8192
// +kubebuilder:validation:XValidation:rule=`isURL(self) && url(self).getScheme() in ["http", "https"] && url(self).getHostname() != ""`,message="externalUrl must be a valid http or https URL"
// +kubebuilder:validation:XValidation:rule=`!self.contains(",")`,message="externalUrl must carry no comma: Management Identity reads the callback list as comma-separated"
// +kubebuilder:validation:XValidation:rule=`!self.contains("%")`,message="externalUrl must carry no percent-encoded character: the operator passes the decoded path to Optimize"
// +kubebuilder:validation:XValidation:rule=`!self.contains("\\")`,message="externalUrl must carry no backslash: browsers read one in the path as a slash, and the operator does not"
// +kubebuilder:validation:XValidation:rule=`!self.matches("/[.][.]?(/|$)")`,message="externalUrl must carry no . or .. path segment: browsers remove them, and the operator does not"
// +kubebuilder:validation:XValidation:rule=`!self.endsWith("/")`,message="externalUrl must not end with a slash: the login callback is appended to it"
// +kubebuilder:validation:XValidation:rule=`!self.matches("[?#]")`,message="externalUrl must carry no query and no fragment: the login callback is appended to it"
// +kubebuilder:validation:XValidation:rule=`!self.matches("[[:space:]]")`,message="externalUrl must carry no whitespace: Management Identity deletes whitespace from every root URL and the operator does not, so the two would register different callbacks"
type OptimizeURL string
