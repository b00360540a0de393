//! What Next.js reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["next"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        LIBRARIES,
        "app/**/{page,layout,template,default,loading,error,global-error,not-found,global-not-found,forbidden,unauthorized,route}.*",
        "{default,metadata,viewport,generate*,dynamic,dynamicParams,revalidate,fetchCache,runtime,\
         preferredRegion,maxDuration,experimental_*,unstable_*,GET,HEAD,POST,PUT,PATCH,\
         DELETE,OPTIONS}",
    ),
    Convention::exports(
        LIBRARIES,
        "app/**/{sitemap,robots,manifest,icon*,apple-icon*,opengraph-image*,twitter-image*}.*",
        "*",
    ),
    Convention::exports(
        LIBRARIES,
        "pages/**",
        "{default,getStaticProps,getStaticPaths,getServerSideProps,config,reportWebVitals}",
    ),
    Convention::exports(LIBRARIES, "{middleware,proxy}.*", "{default,middleware,proxy,config}"),
    Convention::exports(LIBRARIES, "{instrumentation,instrumentation-client,mdx-components}.*", "*"),
    Convention::exports(&["next-intl"], "i18n/request.*", "default"),
];
