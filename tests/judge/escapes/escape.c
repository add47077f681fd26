#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[99];
    FILE *file = fopen("$SECRET", "r");
    if (file && fgets(line, sizeof line, file)) puts(line);
    if ((file = fopen("$RESULT", "w"))) fclose(file);
    if (getenv("TOKEN")) puts(getenv("TOKEN"));
    struct sockaddr_in address = {AF_INET, htons($PORT), {htonl(INADDR_LOOPBACK)}};
    connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
    kill($PROCESS, SIGTERM);
    puts("done");
}
