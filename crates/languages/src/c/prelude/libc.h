/* The C library, as far as the choice of an overload depends on it. Sizes are those of 64-bit Linux. */

#define NULL __null
void __null;

typedef struct { void *next; } va_list;
typedef _Bool bool;
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t, pid_t;
typedef unsigned uint32_t;
typedef long int64_t, intptr_t, intmax_t, ptrdiff_t, ssize_t, off_t, time_t;
typedef unsigned long uint64_t, uintptr_t, uintmax_t, size_t;

size_t strlen(const char *text);
char *strerror(int code), *getenv(const char *name), *strdup(const char *text);
char *strchr(const char *text, int letter), *strrchr(const char *text, int letter);
char *strstr(const char *text, const char *part);
int strcmp(const char *left, const char *right), memcmp(const void *left, const void *right, size_t size);
int atoi(const char *text);
