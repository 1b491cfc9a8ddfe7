@echo off
rem Runs an installed Maven 3.8 or newer, or else a pinned one, fetched once into the user's cache.
setlocal EnableExtensions DisableDelayedExpansion

set "mvnw_version=3.9.16"
set "mvnw_sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6"
set "mvnw_url=https://archive.apache.org/dist/maven/maven-3/%mvnw_version%/binaries/apache-maven-%mvnw_version%-bin.tar.gz"
set "mvnw_cache=%USERPROFILE%\.cache\mcp-clickhousex"
set "mvnw_pinned=%mvnw_cache%\apache-maven-%mvnw_version%"
rem By full path, because Git's tar takes a drive letter for a host.
set "mvnw_tools=%SystemRoot%\System32"

set "mvnw_javac="
for %%F in (javac.exe) do set "mvnw_javac=%%~$PATH:F"
if defined JAVA_HOME set "mvnw_javac=%JAVA_HOME%\bin\javac.exe"
if not exist "%mvnw_javac%" (
  echo mvnw: No JDK found. Install JDK 17 or newer, or point JAVA_HOME at one. 1>&2
  exit /b 1
)

set "mvnw_maven="
for %%F in (mvn.cmd) do set "mvnw_maven=%%~$PATH:F"
if not defined mvnw_maven goto pinned
call "%mvnw_maven%" -B -v 2>nul | "%mvnw_tools%\findstr.exe" /r /c:"Apache Maven 3\.[89]\." /c:"Apache Maven 3\.[1-9][0-9]\." /c:"Apache Maven [4-9]\." >nul
if not errorlevel 1 goto run

:pinned
set "mvnw_maven=%mvnw_pinned%\bin\mvn.cmd"
if exist "%mvnw_maven%" goto run

rem Unpacks beside the final place and then renames, so that an interrupted run leaves no half Maven.
echo mvnw: fetching Maven %mvnw_version% into "%mvnw_cache%" 1>&2
set "mvnw_work=%mvnw_cache%\maven.%RANDOM%%RANDOM%"
mkdir "%mvnw_work%" || exit /b 1
set "mvnw_fault=Cannot fetch %mvnw_url% with curl."
"%mvnw_tools%\curl.exe" -fL --retry 2 --progress-bar -o "%mvnw_work%\maven.tar.gz" "%mvnw_url%" || goto fail
set "mvnw_fault=The download's SHA-512 is not the pinned one."
"%mvnw_tools%\certutil.exe" -hashfile "%mvnw_work%\maven.tar.gz" SHA512 >"%mvnw_work%\digest" || goto fail
"%mvnw_tools%\findstr.exe" /i /b /l "%mvnw_sha512%" <"%mvnw_work%\digest" >nul || goto fail
set "mvnw_fault=The download cannot be unpacked."
"%mvnw_tools%\tar.exe" -xzf "%mvnw_work%\maven.tar.gz" -C "%mvnw_work%" || goto fail
if not exist "%mvnw_pinned%" move "%mvnw_work%\apache-maven-%mvnw_version%" "%mvnw_pinned%" >nul
if not exist "%mvnw_maven%" goto fail
rmdir /s /q "%mvnw_work%"

:run
rem Without call, which would expand the arguments again. Maven's script takes over, and gives the exit code.
"%mvnw_maven%" %*

:fail
rmdir /s /q "%mvnw_work%"
echo mvnw: %mvnw_fault% Try again, or install Maven 3.8 or newer. 1>&2
exit /b 1
